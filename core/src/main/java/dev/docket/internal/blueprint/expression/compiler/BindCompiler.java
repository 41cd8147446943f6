package dev.docket.internal.blueprint.expression.compiler;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import java.util.List;

/** Compiles {@code cel.bind(name, value, result)}, which names a value within an expression. */
record BindCompiler(TypeChecker checker) {
  static final String NAME = "cel.bind";

  CompiledTerm bind(CelExpr node) {
    List<CelExpr> arguments = node.call().args();
    if (arguments.size() != 3 || arguments.get(0).getKind() != CelExpr.ExprKind.Kind.IDENT) {
      return checker.error(
          node, "cel.bind() takes a name, its value and a result: cel.bind(x, 2, x * x)");
    }
    CompiledTerm value = checker.check(arguments.get(1));
    int slot = checker.nextSlot(node);
    checker.enter(
        new TypeChecker.Local(
            arguments.get(0).ident().name(), value.type(), value.reads().bound(slot)));
    CompiledTerm result = checker.check(arguments.get(2));
    checker.leave();
    CompiledTerm.Evaluator evaluator =
        frame -> {
          frame.budget.spend(1);
          try {
            frame.bind(slot, value.evaluator().run(frame));
          } catch (ExpressionFailure failure) {
            // As in CEL, it counts only if the name is read.
            frame.budget.spend(LogicCompiler.STEPS_PER_FAILURE);
            frame.bind(slot, failure);
          }
          return result.evaluator().run(frame);
        };
    List<CompiledTerm> parts = List.of(value, result);
    return CompiledTerm.of(
            result.type(), evaluator, checker.spans.around(node, parts), Form.OTHER, parts)
        .withReads(ReadPaths.of(parts).without(slot).withOriginsOf(result.reads()));
  }
}
