package io.lockstep.core.catalog;

import java.io.IOException;

/** Keeps one entry of one catalog pointing at the head of one view. Thread-safe. */
public interface CatalogFollower {
  /** The name that the user gave the catalog. */
  String name();

  /** The format of the view that this follows: ICEBERG or DELTA. */
  String format();

  /**
   * Creates the entry or moves it forward, never back. It is called after every sync, so it costs
   * nothing when this process has just registered that head. No error holds a secret.
   */
  void follow(ViewHead head) throws IOException;

  /** How the entry stands against {@code head}, without changing it. */
  CatalogPosition position(ViewHead head) throws IOException;
}
