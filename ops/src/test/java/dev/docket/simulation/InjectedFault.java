package dev.docket.simulation;

import java.util.Random;

/**
 * A lost connection.
 *
 * @param skip how many calls of the step pass first
 * @param after whether the call that fails reaches the database
 */
record InjectedFault(Step step, int skip, boolean after) {
  /** Where it strikes. All but the last are steps of the writer. */
  enum Step {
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
    SYNC,
    /** A statement of the inquiry that follows a lost commit. */
    INQUIRY,
    /** A statement of a query, a rebuild, a deployment or the dispatcher. */
    ELSEWHERE
  }

  static InjectedFault random(Random random) {
    Step step = Step.values()[random.nextInt(Step.values().length)];
    int choices =
        switch (step) {
          case READ, WRITE -> 8;
          case INQUIRY -> 3;
          case ELSEWHERE -> 40;
          default -> 1;
        };
    return new InjectedFault(step, random.nextInt(choices), random.nextBoolean());
  }
}
