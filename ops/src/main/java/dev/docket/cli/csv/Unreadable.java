package dev.docket.cli.csv;

/** A cell that has no one meaning. The message ends a sentence that begins with its text. */
public final class Unreadable extends RuntimeException {
  public Unreadable(String cause) {
    super(cause, null, false, false);
  }
}
