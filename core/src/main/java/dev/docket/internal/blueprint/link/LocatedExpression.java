package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.source.Position;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression and its place in the source, so that later checks can report a position
 * inside it.
 *
 * @param target what receives its value, or null if nothing is known of that
 */
public record LocatedExpression(
    ExpressionTree expression,
    SourceNode.Scalar node,
    String token,
    ExpressionScope scope,
    @Nullable AssignmentTarget target,
    LinkDiagnostics diagnostics) {

  Position positionAt(int offset) {
    return diagnostics.locate(node, offset);
  }

  public void error(int offset, String message) {
    diagnostics.error(positionAt(offset), token, message);
  }

  public void reportUnknown(int offset, String name, String what, Collection<String> candidates) {
    diagnostics.reportUnknown(new SourceString(name, positionAt(offset)), token, what, candidates);
  }

  /** Where the source first selects a field of this name, or else its start. */
  public int offsetOf(String field) {
    var selection =
        Pattern.compile("\\.\\s*(" + Pattern.quote(field) + ")\\b").matcher(expression.source());
    return selection.find() ? selection.start(1) : 0;
  }
}
