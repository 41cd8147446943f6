package dev.docket.internal.cli.io;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Ends a command with status 1. The message is all that the user sees. */
public final class CommandFailure extends RuntimeException {
  public CommandFailure(String message) {
    super(message);
  }

  public CommandFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public static CommandFailure unreadable(Path file, IOException failure) {
    String why =
        failure instanceof NoSuchFileException
            ? "no such file"
            : "cannot be read (" + failure + ")";
    return new CommandFailure(file + ": " + why, failure);
  }
}
