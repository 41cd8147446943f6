package dev.docket.internal.assembly;

import dev.docket.internal.projection.engine.ProgressListener;

/** Watches a move's copy, and tells when the source is growing too fast for it. */
final class MovePace implements ProgressListener {

  static final int STEPS_PER_ROUND = 3;
  private static final int FIRST_LIMIT = 2_048;
  private static final int LOWEST_LIMIT = 64;

  private final ProgressListener progress;
  private int steps;
  private long copiedBefore;
  private long headBefore;
  private boolean isOutrun;

  MovePace(ProgressListener progress) {
    this.progress = progress;
  }

  /** The limit on a tenant's commands a second that follows one, where 0 is none. */
  static int lower(int perSecond) {
    return perSecond == 0 ? FIRST_LIMIT : Math.max(LOWEST_LIMIT, perSecond / 2);
  }

  @Override
  public void reached(long copied, long head) {
    progress.reached(copied, head);
    isOutrun = false;
    if (steps++ % STEPS_PER_ROUND == 0) {
      isOutrun = steps > 1 && head - headBefore > (copied - copiedBefore) / 2;
      copiedBefore = copied;
      headBefore = head;
    }
  }

  /** Begins a new round, since a copy that has caught up advances no faster than the source. */
  void caughtUp() {
    steps = 0;
  }

  /**
   * Whether the last step ended a round in which the source grew by over half of what was copied.
   */
  boolean isOutrun() {
    return isOutrun;
  }
}
