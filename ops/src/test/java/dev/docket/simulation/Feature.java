package dev.docket.simulation;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * What a history may have beside actions, retries and queries. Each has only some of these, since a
 * mix that varies reaches states that an even one does not.
 */
enum Feature {
  SECOND_TENANT(15),
  EFFECTS(20),
  GRAPHS(8),
  ERASURE(6),
  SCHEDULE(8),
  DEPLOYMENT(2),
  MIGRATION(15),
  REBUILD(5),
  /** Only where there are two logs. */
  MOVE(10),
  LOST_CONNECTIONS(50),
  LOST_MESSAGES(15),
  PARTITION(2),
  FREEZE(2),
  CRASH(1);

  /** A migration or a rebuild reads the whole log, so only a world's first histories have one. */
  private static final int EARLY_HISTORIES = 5;

  /** Work that takes many commits. */
  static final Set<Feature> LONG_WORK = EnumSet.of(ERASURE, SCHEDULE, MIGRATION, REBUILD, MOVE);

  static final Set<Feature> FAULTS = EnumSet.range(LOST_CONNECTIONS, CRASH);

  private static final int MEETING_PERCENT = 20;

  private final int percent;

  Feature(int percent) {
    this.percent = percent;
  }

  static Set<Feature> random(Random random, int history) {
    Set<Feature> chosen = EnumSet.noneOf(Feature.class);
    for (Feature feature : values()) {
      boolean isTooLate =
          history >= EARLY_HISTORIES && (feature == MIGRATION || feature == REBUILD);
      if (!isTooLate && random.nextInt(100) < feature.percent) {
        chosen.add(feature);
      }
    }
    // Rare work and rare faults would otherwise hardly ever meet.
    if (!Collections.disjoint(chosen, LONG_WORK) && random.nextInt(100) < MEETING_PERCENT) {
      chosen.add(List.of(CRASH, CRASH, FREEZE, PARTITION).get(random.nextInt(4)));
    }
    return chosen;
  }
}
