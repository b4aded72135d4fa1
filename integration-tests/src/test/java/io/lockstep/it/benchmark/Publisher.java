package io.lockstep.it.benchmark;

import io.lockstep.testing.SyntheticTable.BaseFile;
import java.util.List;

/** Brings one table's Iceberg and Delta metadata up to date. */
@FunctionalInterface
interface Publisher {
  /** A sync tool finds the change itself; the stock writers have to be told. */
  void publish(List<BaseFile> removed, List<BaseFile> added) throws Exception;
}
