package dev.docket.internal.blueprint.source;

import dev.docket.source.Position;

/** Thrown to stop reading a file that has a syntax error or exceeds a limit. */
final class UnreadableSourceException extends RuntimeException {
  private final transient Position position;

  UnreadableSourceException(Position position, String message) {
    super(message, null, false, false);
    this.position = position;
  }

  SourceError toError() {
    return new SourceError(position, String.valueOf(getMessage()), true);
  }
}
