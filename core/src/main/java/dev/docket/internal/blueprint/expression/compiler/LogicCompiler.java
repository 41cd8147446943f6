package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import java.util.List;

/** Compiles the short-circuit operators: {@code &&}, {@code ||} and {@code ? :}. */
record LogicCompiler(TypeChecker checker) {
  /** What it costs to carry on after a failure, which is slow to raise. */
  static final int STEPS_PER_FAILURE = 50;

  /**
   * As in CEL, a side that decides the answer outweighs a failure of the other, in either order.
   * Only an {@link ExpressionFailure} is outweighed: a spent budget or a store's fault is not.
   */
  CompiledTerm junction(CelExpr node, Form form) {
    CompiledTerm left = checker.checkCondition(node.call().args().get(0));
    CompiledTerm right = checker.checkCondition(node.call().args().get(1));
    boolean decisive = form == Form.OR;
    CompiledTerm.Evaluator evaluator =
        frame -> {
          frame.budget.spend(1);
          try {
            if (holds(left, frame) == decisive) {
              return decisive;
            }
          } catch (ExpressionFailure failure) {
            frame.budget.spend(STEPS_PER_FAILURE);
            if (decides(right, decisive, frame)) {
              return decisive;
            }
            throw failure;
          }
          return holds(right, frame);
        };
    List<CompiledTerm> operands = List.of(left, right);
    return CompiledTerm.of(
        BOOLEAN, evaluator, checker.spans.around(node, operands), form, operands);
  }

  CompiledTerm conditional(CelExpr node) {
    CompiledTerm condition = checker.checkCondition(node.call().args().get(0));
    CompiledTerm yes = checker.check(node.call().args().get(1));
    CompiledTerm no = checker.check(node.call().args().get(2));
    ValueType type = checker.types.common(yes.type(), no.type());
    if (type == null) {
      return checker.error(
          node,
          "The two sides of ? : must agree, but are %s and %s"
              .formatted(checker.types.describe(yes.type()), checker.types.describe(no.type())));
    }
    CompiledTerm.Evaluator evaluator =
        frame -> {
          frame.budget.spend(1);
          CompiledTerm chosen = holds(condition, frame) ? yes : no;
          Object value = chosen.evaluator().run(frame);
          return chosen.type().equals(type)
              ? value
              : TypeRules.widen(type, ValueLimits.charge(value, frame.budget));
        };
    List<CompiledTerm> operands = List.of(condition, yes, no);
    return CompiledTerm.of(
        type, evaluator, checker.spans.around(node, operands), Form.CONDITIONAL, operands);
  }

  static boolean holds(CompiledTerm condition, EvaluationFrame frame) {
    if (condition.evaluator().run(frame) instanceof Boolean truth) {
      return truth;
    }
    throw new ExpressionFailure(condition.source() + " is neither true nor false");
  }

  private static boolean decides(CompiledTerm condition, boolean decisive, EvaluationFrame frame) {
    try {
      return holds(condition, frame) == decisive;
    } catch (ExpressionFailure second) {
      return false;
    }
  }
}
