package io.lockstep.core.storage;

/** One file or folder, known by its last path segment. */
public record FileInfo(String name, boolean folder, long sizeBytes, long modifiedMillis) {}
