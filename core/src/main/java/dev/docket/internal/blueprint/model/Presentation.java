package dev.docket.internal.blueprint.model;

import org.jspecify.annotations.Nullable;

/**
 * What a generic client needs to show a field or an input.
 *
 * @param order its place among its siblings as the author wrote them, which no decision may use
 */
public record Presentation(
    String label, @Nullable String hint, @Nullable String format, int order) {
  public Presentation(String label, @Nullable String hint, @Nullable String format) {
    this(label, hint, format, 0);
  }
}
