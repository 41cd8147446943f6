package dev.docket.internal.cli.csv;

import org.jspecify.annotations.Nullable;

/**
 * Thrown for a cell that is invalid or ambiguous. The message completes a sentence that begins with
 * the cell's text.
 */
public final class UnreadableCellException extends RuntimeException {
  private final @Nullable String option;

  UnreadableCellException(String cause) {
    this(cause, null);
  }

  UnreadableCellException(String cause, @Nullable String option) {
    super(cause, null, false, false);
    this.option = option;
  }

  /** The option that would settle this cell, and every other like it. */
  public @Nullable String option() {
    return option;
  }
}
