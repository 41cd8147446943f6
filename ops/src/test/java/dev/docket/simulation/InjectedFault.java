package dev.docket.simulation;

import java.util.Random;

/**
 * A lost connection.
 *
 * @param skip how many calls of the point pass first
 * @param after whether the call that fails reaches the database
 */
record InjectedFault(Point point, int skip, boolean after) {
  /** Where it strikes. All but the last two are on the writer's connection. */
  enum Point {
    CONNECT,
    LOCK,
    READ,
    WRITE,
    HEAD,
    COMMIT,
    /** The commit fails for the writer, and lands a little later. */
    LATE_COMMIT,
    /** The commit fails so that the writer cannot ask what became of it. */
    UNKNOWN_COMMIT,
    /** H2's sync, which follows the commit. */
    SYNC,
    /** A statement of the inquiry that follows a lost commit. */
    INQUIRY,
    /** A statement of a query, a rebuild, a deployment or the dispatcher. */
    ELSEWHERE,
    /** What the node sends to another. */
    MESSAGE
  }

  static InjectedFault ofMessage(Random random) {
    return new InjectedFault(Point.MESSAGE, random.nextInt(4), random.nextBoolean());
  }

  static InjectedFault ofStatement(Random random) {
    Point point = Point.values()[random.nextInt(Point.MESSAGE.ordinal())];
    int choices =
        switch (point) {
          case READ, WRITE -> 6;
          case INQUIRY -> 3;
          case ELSEWHERE -> 20;
          default -> 1;
        };
    return new InjectedFault(point, random.nextInt(choices), random.nextBoolean());
  }
}
