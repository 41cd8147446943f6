package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.source.Position;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression and its place in the source, so that later checks can report a position
 * inside it.
 */
record LocatedExpression(
    Expression expression,
    SourceNode.Scalar node,
    String token,
    ExpressionScope scope,
    LinkDiagnostics diagnostics) {
  ValueType type() {
    return expression.type();
  }

  Position positionAt(int offset) {
    return diagnostics.locate(node, offset);
  }

  void error(int offset, String message) {
    diagnostics.error(positionAt(offset), token, message);
  }

  /** Where the source first selects a field of this name, or else its start. */
  int offsetOf(String field) {
    var selection =
        Pattern.compile("\\.\\s*(" + Pattern.quote(field) + ")\\b").matcher(expression.source());
    return selection.find() ? selection.start(1) : 0;
  }

  static @Nullable Expression expressionOf(@Nullable LocatedExpression compiled) {
    return compiled == null ? null : compiled.expression();
  }
}
