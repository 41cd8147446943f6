package dev.docket.link;

import dev.docket.expression.Expression;
import dev.docket.expression.ValueType;
import dev.docket.source.Node;
import dev.docket.source.Position;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression and its place in the source, so that later checks can report a position
 * inside it.
 */
record Compiled(Expression expression, Node.Scalar node, String token, Sight sight, Report report) {
  ValueType type() {
    return expression.type();
  }

  Position at(int offset) {
    return report.locate(node, offset);
  }

  void fault(int offset, String message) {
    report.add(at(offset), token, message);
  }

  /** Where the source first selects a field of this name, or else its start. */
  int offsetOf(String field) {
    var selection =
        Pattern.compile("\\.\\s*(" + Pattern.quote(field) + ")\\b").matcher(expression.source());
    return selection.find() ? selection.start(1) : 0;
  }

  static @Nullable Expression expressionOf(@Nullable Compiled compiled) {
    return compiled == null ? null : compiled.expression();
  }
}
