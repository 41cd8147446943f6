package dev.docket.graph;

/** The condition on which a par ends. */
public sealed interface Join {
  /** When every branch has completed. */
  record All() implements Join {}

  /** When one branch has completed. */
  record Any() implements Join {}

  /** When {@code count} branches have completed. */
  record Quorum(long count) implements Join {}

  /** When a branch completes and the guard holds, or all complete and it does not. */
  record First(Guard when) implements Join {}
}
