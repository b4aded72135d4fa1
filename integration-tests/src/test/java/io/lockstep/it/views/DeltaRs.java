package io.lockstep.it.views;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lockstep.it.Child;

/** delta-rs, a Delta engine that shares no code with Spark. */
final class DeltaRs {
  private DeltaRs() {}

  /** Runs Python statements, for which {@code path} is the table's and {@code table} is open. */
  static Child run(String basePath, String statements) {
    String python = System.getenv("LOCKSTEP_DELTA_RS");
    assumeTrue(python != null, "LOCKSTEP_DELTA_RS names no Python with deltalake");
    String script =
        """
        import os, sys, traceback, pyarrow
        from deltalake import DeltaTable, QueryBuilder, write_deltalake
        path = sys.argv[1]
        table = DeltaTable(path)
        %s
        sys.stdout.flush()
        os._exit(0)
        """
            .formatted(statements);
    return Child.run(new ProcessBuilder(python, "-c", script, basePath));
  }
}
