package dev.docket.source;

/** Ends the reading of one file. */
final class Unreadable extends RuntimeException {
  private final transient Position position;

  Unreadable(Position position, String message) {
    super(message, null, false, false);
    this.position = position;
  }

  SourceFault fault() {
    return new SourceFault(position, String.valueOf(getMessage()), true);
  }
}
