package dev.docket.internal.blueprint.expression.compiler;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import java.util.HashMap;
import java.util.Map;

/**
 * Parses each body once, and bounds how much text the calls of a program expand to. Stored programs
 * must link, so these limits may never be lowered.
 */
final class FunctionBodies {
  private static final int MAX_PER_EXPRESSION = 100_000;
  private static final int MAX_PER_PROGRAM = 4_000_000;

  record Parsed(CelExpr root, SpanFinder spans) {
    static Parsed of(String source) {
      CelAbstractSyntaxTree tree = ExpressionCompiler.parse(source);
      return new Parsed(tree.getExpr(), new SpanFinder(source, tree.getSource().getPositionsMap()));
    }
  }

  private final Map<String, Parsed> parsed = new HashMap<>();
  private long inExpression;
  private long inProgram;

  void startExpression() {
    inExpression = 0;
  }

  /** Counts one more call of a body. Throws {@link InvalidExpressionException} past a limit. */
  Parsed expand(String body) {
    inExpression += body.length();
    if (inExpression > MAX_PER_EXPRESSION) {
      throw tooLarge("An expression", MAX_PER_EXPRESSION);
    }
    inProgram += body.length();
    if (inProgram > MAX_PER_PROGRAM) {
      throw tooLarge("A program", MAX_PER_PROGRAM);
    }
    return parsed.computeIfAbsent(body, Parsed::of);
  }

  private static InvalidExpressionException tooLarge(String what, int most) {
    return ExpressionCompiler.invalid(
        0, "%s's calls may expand to at most %s characters".formatted(what, most));
  }
}
