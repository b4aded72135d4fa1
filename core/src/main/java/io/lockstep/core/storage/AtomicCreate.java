package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** One store's way to keep the contract of {@link Storage#createIfAbsent}. */
@FunctionalInterface
interface AtomicCreate {
  boolean createIfAbsent(Path path, ByteSource content) throws IOException;
}
