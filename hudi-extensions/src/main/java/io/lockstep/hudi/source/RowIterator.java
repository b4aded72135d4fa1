package io.lockstep.hudi.source;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.jspecify.annotations.Nullable;

/** Records from one of our readers, as the iterator that Hudi asks for. */
abstract class RowIterator extends AbstractIterator<IndexedRecord>
    implements ClosableIterator<IndexedRecord> {
  /** Null at the end. */
  abstract @Nullable IndexedRecord read() throws IOException;

  abstract void release() throws IOException;

  @Override
  protected final @Nullable IndexedRecord computeNext() {
    try {
      IndexedRecord record = read();
      return record != null ? record : endOfData();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public final void close() {
    try {
      release();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
