package io.lockstep.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * Where a catalog's entry stands.
 *
 * @param table the entry's qualified name
 * @param versionsBehind 0 when it is current; null when the catalog has no entry yet
 */
public record CatalogPosition(String table, @Nullable Long versionsBehind) {}
