package dev.docket.internal.projection.engine;

/** Is told how far a long job has read the log. It may stop the job by throwing. */
public interface ProgressListener {
  ProgressListener NONE = (position, head) -> {};

  void reached(long position, long head);

  /**
   * A listener for one of several passes over the log, counted from 0. Each pass gets an equal
   * share of the progress.
   */
  default ProgressListener pass(int index, int passes) {
    return (position, head) -> reached((index * head + position) / passes, head);
  }
}
