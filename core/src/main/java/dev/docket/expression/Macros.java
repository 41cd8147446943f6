package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import dev.docket.expression.ValueType.ListType;
import dev.docket.expression.ValueType.MapType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles CEL's macros, which loop over a list's elements or a map's keys. */
record Macros(Checker checker) {
  static final Set<String> NAMES =
      Set.of("all", "exists", "exists_one", "existsOne", "filter", "map");

  Term macro(CelExpr node) {
    String name = node.call().function();
    List<CelExpr> arguments = node.call().args();
    boolean maps = name.equals("map");
    if (node.call().target().isEmpty()
        || !(arguments.size() == 2 || (maps && arguments.size() == 3))
        || arguments.get(0).getKind() != CelExpr.ExprKind.Kind.IDENT) {
      return checker.fault(
          node, "%1$s() follows a list and names its element: list.%1$s(each, …)".formatted(name));
    }
    Term range = checker.check(node.call().target().get());
    int slot = checker.nextSlot(node);
    ValueType element = elementType(node, range);
    checker.enter(
        new Checker.Local(arguments.get(0).ident().name(), element, range.reads().local(slot)));
    Term condition =
        maps && arguments.size() == 2
            ? Term.literal(BOOLEAN, true, range.span())
            : checker.checkCondition(arguments.get(1));
    Term result = checker.check(arguments.get(maps ? arguments.size() - 1 : 0));
    checker.leave();

    Loop loop = new Loop(range, slot, condition);
    Term.Step step =
        switch (name) {
          case "all" -> frame -> !loop.finds(false, frame);
          case "exists" -> frame -> loop.finds(true, frame);
          case "filter", "map" -> frame -> loop.collect(result, frame);
          default -> frame -> loop.collect(result, frame).size() == 1;
        };
    ValueType type = maps || name.equals("filter") ? new ListType(result.type()) : BOOLEAN;
    List<Term> parts = List.of(range, condition, result);
    return Term.of(type, step, checker.text.around(node, parts), Form.OTHER, List.of(range))
        .reading(Reads.of(parts).without(slot).valuedAs(result.reads().wrapped()));
  }

  private ValueType elementType(CelExpr node, Term range) {
    if (range.type() instanceof ListType list) {
      return Types.taken(list.element());
    }
    if (range.type() instanceof MapType) {
      return STRING;
    }
    if (range.type() != DYNAMIC) {
      checker.fault(
          node,
          "%s() needs a list or a map, not %s"
              .formatted(node.call().function(), checker.types.describe(range.type())));
    }
    return DYNAMIC;
  }

  private record Loop(Term range, int slot, Term condition) {
    /** One element with the wanted answer outweighs the failures of others, as under {@code ||}. */
    boolean finds(boolean wanted, Frame frame) {
      ExpressionFailure first = null;
      for (Object element : elements(frame)) {
        try {
          if (test(element, frame) == wanted) {
            return true;
          }
        } catch (ExpressionFailure failure) {
          frame.fuel.burn(Logic.STEPS_PER_FAILURE);
          first = first == null ? failure : first;
        }
      }
      if (first != null) {
        throw first;
      }
      return false;
    }

    List<@Nullable Object> collect(Term result, Frame frame) {
      List<@Nullable Object> results = new ArrayList<>();
      for (Object element : elements(frame)) {
        if (test(element, frame)) {
          results.add(Sizes.paid(result.step().run(frame), frame.fuel));
        }
      }
      return Collections.unmodifiableList(results);
    }

    private boolean test(@Nullable Object element, Frame frame) {
      frame.fuel.burn(1);
      frame.bind(slot, Sizes.admit(element));
      return Logic.holds(condition, frame);
    }

    /** A map's keys are sorted, since a replay must meet them in the same order. */
    private List<?> elements(Frame frame) {
      frame.fuel.burn(1);
      Object value = range.step().run(frame);
      if (value instanceof List<?> list) {
        return list;
      }
      if (value instanceof Map<?, ?> map) {
        map.keySet().forEach(key -> Sizes.paid(key, frame.fuel));
        return map.keySet().stream().sorted(Comparator.comparing(String::valueOf)).toList();
      }
      throw new ExpressionFailure(range.source() + " is neither a list nor a map");
    }
  }
}
