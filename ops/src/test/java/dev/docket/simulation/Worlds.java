package dev.docket.simulation;

import java.util.Set;

/** A way to run a seed's {@link World}. */
interface Worlds extends AutoCloseable {
  /** As {@link World#run}. */
  String run(long seed, int histories, Set<Feature> always, CoverageCounts coverage);

  @Override
  default void close() {}
}
