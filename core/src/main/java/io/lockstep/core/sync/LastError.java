package io.lockstep.core.sync;

/** The failure of a table's last sync, kept on storage so that it is noticed outside the writer. */
public record LastError(int format, long atMillis, String message) {}
