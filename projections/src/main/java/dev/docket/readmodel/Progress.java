package dev.docket.readmodel;

/** Hears how far long work over the log has come. It may stop the work by throwing. */
public interface Progress {
  Progress NONE = (position, head) -> {};

  void reached(long position, long head);

  /** For one of several passes over the log, counted from 0, which share this equally. */
  default Progress pass(int index, int passes) {
    return (position, head) -> reached((index * head + position) / passes, head);
  }
}
