package dev.docket.internal.blueprint.grammar;

import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.request.Excerpts;
import dev.docket.source.Position;
import org.jspecify.annotations.Nullable;

/** A string from the source, with its position. */
public record SourceString(String text, Position position) {
  public static SourceString keyOf(SourceNode.Entry entry) {
    return new SourceString(entry.key(), entry.position());
  }

  public static @Nullable SourceString of(@Nullable SourceNode node) {
    return node instanceof SourceNode.Scalar scalar && scalar.value().isString()
        ? new SourceString(scalar.value().stringValue(), scalar.position())
        : null;
  }

  /** The name with a prefix, such as its module, unless it has a dot and so has one already. */
  public SourceString qualifiedBy(String prefix) {
    return text.contains(".") ? this : withText(prefix + "." + text);
  }

  /** Other text at the same position, such as a part of this. */
  public SourceString withText(String other) {
    return new SourceString(other, position);
  }

  /** The text in quotes, cut short if it is long. */
  static String quote(String text) {
    return "'" + Excerpts.shorten(text, 120) + "'";
  }

  public String quoted() {
    return quote(text);
  }
}
