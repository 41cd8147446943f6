package dev.docket.internal.cli.io;

import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Ends a command with status 1. The message is all that the user sees. */
public final class CommandFailure extends RuntimeException {
  public CommandFailure(String message) {
    super(message);
  }

  public CommandFailure(String message, Throwable cause) {
    super(message, cause);
  }

  public static CommandFailure unreadable(Object file, IOException failure) {
    return new CommandFailure(
        file
            + (failure instanceof NoSuchFileException
                ? ": no such file"
                : ": cannot be read (" + failure + ")"),
        failure);
  }
}
