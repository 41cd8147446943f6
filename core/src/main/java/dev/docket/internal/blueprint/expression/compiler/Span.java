package dev.docket.internal.blueprint.expression.compiler;

/** A stretch of an expression's source, from {@code start} up to {@code end}. */
record Span(String source, int start, int end) {
  /** This, extended back to the other's start. */
  Span from(Span other) {
    return new Span(source, Math.min(start, other.start), end);
  }

  String text() {
    return source.substring(start, end);
  }
}
