package dev.docket.simulation;

import java.util.EnumSet;
import java.util.Random;
import java.util.Set;

/**
 * What a history may have beside actions, retries and queries. Each has only some of these, since a
 * mix that varies reaches states that an even one does not.
 */
enum Feature {
  SECOND_TENANT(15),
  EFFECTS(25),
  GRAPHS(8),
  ERASURE(10),
  SCHEDULE(10),
  DEPLOYMENT(3),
  MIGRATION(4),
  REBUILD(1),
  /** Only where there are two logs. */
  MOVE(16),
  LOST_CONNECTIONS(50),
  LOST_MESSAGES(15),
  PARTITION(4),
  FREEZE(4),
  CRASH(5);

  private final int percent;

  Feature(int percent) {
    this.percent = percent;
  }

  static Set<Feature> random(Random random) {
    Set<Feature> chosen = EnumSet.noneOf(Feature.class);
    for (Feature feature : values()) {
      if (random.nextInt(100) < feature.percent) {
        chosen.add(feature);
      }
    }
    return chosen;
  }
}
