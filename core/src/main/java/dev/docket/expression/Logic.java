package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;

import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import java.util.List;

/** Compiles the short-circuit operators: {@code &&}, {@code ||} and {@code ? :}. */
record Logic(Checker checker) {
  /** What it costs to carry on after a failure, which is slow to raise. */
  static final int STEPS_PER_FAILURE = 50;

  /**
   * As in CEL, a side that decides the answer outweighs a failure of the other, in either order.
   * Only an {@link ExpressionFailure} is outweighed: a spent budget or a store's fault is not.
   */
  Term junction(CelExpr node, Form form) {
    Term left = checker.checkCondition(node.call().args().get(0));
    Term right = checker.checkCondition(node.call().args().get(1));
    boolean decisive = form == Form.OR;
    Term.Step step =
        frame -> {
          frame.fuel.burn(1);
          try {
            if (holds(left, frame) == decisive) {
              return decisive;
            }
          } catch (ExpressionFailure failure) {
            frame.fuel.burn(STEPS_PER_FAILURE);
            if (decides(right, decisive, frame)) {
              return decisive;
            }
            throw failure;
          }
          return holds(right, frame);
        };
    List<Term> operands = List.of(left, right);
    return Term.of(BOOLEAN, step, checker.text.around(node, operands), form, operands);
  }

  Term conditional(CelExpr node) {
    Term condition = checker.checkCondition(node.call().args().get(0));
    Term yes = checker.check(node.call().args().get(1));
    Term no = checker.check(node.call().args().get(2));
    ValueType type = checker.types.common(yes.type(), no.type());
    if (type == null) {
      return checker.fault(
          node,
          "The two sides of ? : must agree, but are %s and %s"
              .formatted(checker.types.describe(yes.type()), checker.types.describe(no.type())));
    }
    Term.Step step =
        frame -> {
          frame.fuel.burn(1);
          Term chosen = holds(condition, frame) ? yes : no;
          Object value = chosen.step().run(frame);
          return chosen.type().equals(type)
              ? value
              : Types.widen(type, Sizes.paid(value, frame.fuel));
        };
    List<Term> operands = List.of(condition, yes, no);
    return Term.of(type, step, checker.text.around(node, operands), Form.CONDITIONAL, operands);
  }

  static boolean holds(Term condition, Frame frame) {
    if (condition.step().run(frame) instanceof Boolean truth) {
      return truth;
    }
    throw new ExpressionFailure(condition.source() + " is neither true nor false");
  }

  private static boolean decides(Term condition, boolean decisive, Frame frame) {
    try {
      return holds(condition, frame) == decisive;
    } catch (ExpressionFailure second) {
      return false;
    }
  }
}
