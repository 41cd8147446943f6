package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Evaluates a call of a program's function: its arguments first, then its body. */
record CallEvaluator(
    DeclaredFunction function, List<CompiledTerm> arguments, CompiledTerm body, Inliner inliner)
    implements CompiledTerm.Evaluator {

  /** See {@link ExpressionTree#inlined}. */
  interface Inliner {
    List<CompiledTerm> inline(BiPredicate<ExpressionTree, DeclaredType> conforms);
  }

  @Override
  public @Nullable Object run(EvaluationFrame frame) {
    frame.budget.spend(1);
    EvaluationFrame inner = frame.enterFunction();
    for (int index = 0; index < arguments.size(); index++) {
      inner.bind(index, argument(function, index, arguments.get(index), frame));
    }
    Object result;
    try {
      result = body.evaluator().run(inner);
    } catch (ExpressionFailure failure) {
      throw failure.prefixed("in " + function + ", ");
    }
    try {
      return function.returns().convert(result, frame.budget);
    } catch (ExpressionFailure misfit) {
      throw misfit.prefixed("the result of " + function + " ");
    }
  }

  static @Nullable Object argument(
      DeclaredFunction function, int index, CompiledTerm term, EvaluationFrame frame) {
    DeclaredFunction.Parameter parameter = function.parameters().get(index);
    Object value = term.evaluator().run(frame);
    try {
      return parameter.type().convert(value, frame.budget);
    } catch (ExpressionFailure misfit) {
      throw misfit.prefixed("'" + parameter.name() + "' of " + function + " ");
    }
  }
}
