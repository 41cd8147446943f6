package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.LazyList;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.List;

/**
 * Lets {@code size(collection) > 0}, and any other comparison of that size with a literal, count
 * only as far as the answer needs. Its cost and what it shows are otherwise those of {@code size}.
 */
final class SizeComparison {

  private SizeComparison() {}

  /** The two sides of a comparison. */
  static List<CompiledTerm> bound(List<CompiledTerm> sides) {
    return sides.size() == 2
        ? List.of(bound(sides.get(0), sides.get(1)), bound(sides.get(1), sides.get(0)))
        : sides;
  }

  private static CompiledTerm bound(CompiledTerm size, CompiledTerm other) {
    if (!(other.constant() instanceof Long limit
        && limit < Integer.MAX_VALUE
        && size.evaluator().unobserved() instanceof CallCompiler.Invocation call
        && call.name().equals("size")
        && size.operands().get(0).type() instanceof ValueType.ListType list
        && list.element() instanceof ValueType.StructType)) {
      return size;
    }
    long most = Math.max(0, limit) + 1;
    CompiledTerm.Evaluator evaluator =
        frame -> {
          frame.budget.spend(1);
          Object value = size.operands().get(0).evaluator().run(frame);
          if (value instanceof LazyList<?> lazy && LazyList.sizeUpTo(lazy, most) == most) {
            return most;
          }
          Object count = call.call(new Object[] {value}, frame);
          if (size.reads().locals() == 0) {
            frame.observe(size.source(), count);
          }
          return count;
        };
    return new CompiledTerm(
        size.type(),
        evaluator,
        size.span(),
        size.reads(),
        size.form(),
        size.operands(),
        size.name());
  }
}
