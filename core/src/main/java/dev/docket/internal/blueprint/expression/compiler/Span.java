package dev.docket.internal.blueprint.expression.compiler;

/** A stretch of an expression's source, from {@code start} up to {@code end}. */
record Span(String source, int start, int end) {
  String text() {
    return source.substring(start, end);
  }
}
