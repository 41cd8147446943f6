package dev.docket.internal.blueprint.template;

import org.jspecify.annotations.Nullable;

/** A template cannot be parsed or rendered. The message never holds a value. */
public final class TemplateException extends RuntimeException {
  private final int offset;
  private final @Nullable String suggestion;

  public TemplateException(int offset, String message) {
    this(offset, message, null);
  }

  public TemplateException(int offset, String message, @Nullable String suggestion) {
    super(message, null, false, false);
    this.offset = offset;
    this.suggestion = suggestion;
  }

  /** Where in the template's text. */
  public int offset() {
    return offset;
  }

  public @Nullable String suggestion() {
    return suggestion;
  }
}
