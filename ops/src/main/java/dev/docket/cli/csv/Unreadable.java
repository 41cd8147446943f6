package dev.docket.cli.csv;

import org.jspecify.annotations.Nullable;

/**
 * Thrown for a cell that is invalid or ambiguous. The message completes a sentence that begins with
 * the cell's text.
 */
public final class Unreadable extends RuntimeException {
  private final @Nullable String option;

  Unreadable(String cause) {
    this(cause, null);
  }

  Unreadable(String cause, @Nullable String option) {
    super(cause, null, false, false);
    this.option = option;
  }

  /** The option that would settle this cell, and every other like it. */
  public @Nullable String option() {
    return option;
  }
}
