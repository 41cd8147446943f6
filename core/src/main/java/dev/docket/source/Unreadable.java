package dev.docket.source;

/** Thrown to stop reading a file that has a syntax error or exceeds a limit. */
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
