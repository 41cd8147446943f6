package dev.docket.link;

import dev.docket.source.Node;
import dev.docket.source.Position;
import org.jspecify.annotations.Nullable;

/** A string from the source, with its position. */
record Word(String text, Position position) {
  static Word keyOf(Node.Entry entry) {
    return new Word(entry.key(), entry.position());
  }

  static @Nullable Word of(@Nullable Node node) {
    return node instanceof Node.Scalar scalar && scalar.value().isString()
        ? new Word(scalar.value().stringValue(), scalar.position())
        : null;
  }

  /** The text in quotes, cut short if it is long. */
  static String quote(String text) {
    return text.codePointCount(0, text.length()) <= 120
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, 120)) + "…'";
  }

  String quoted() {
    return quote(text);
  }
}
