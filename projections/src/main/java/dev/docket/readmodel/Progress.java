package dev.docket.readmodel;

/** Hears how far long work over the log has come. It may stop the work by throwing. */
public interface Progress {
  Progress NONE = (position, head) -> {};

  void reached(long position, long head);
}
