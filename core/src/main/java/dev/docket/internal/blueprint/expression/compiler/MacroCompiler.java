package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.function.ListExtensions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles CEL's macros, which loop over a list's elements or a map's keys. */
record MacroCompiler(TypeChecker checker) {
  static final Set<String> NAMES =
      Set.of(
          "all", "exists", "exists_one", "existsOne", "filter", "map", "sortBy", "transformList");

  CompiledTerm macro(CelExpr node) {
    String name = node.call().function();
    List<CelExpr> arguments = node.call().args();
    boolean transforms = name.equals("transformList");
    boolean maps = transforms || name.equals("map");
    int variables = transforms ? 2 : 1;
    int bodies = arguments.size() - variables;
    if (node.call().target().isEmpty()
        || !(bodies == 1 || (maps && bodies == 2))
        || arguments.stream()
            .limit(variables)
            .anyMatch(each -> each.getKind() != CelExpr.ExprKind.Kind.IDENT)) {
      return checker.error(
          node,
          "%1$s() follows a list and names its element: list.%1$s(%2$seach, …)"
              .formatted(name, transforms ? "index, " : ""));
    }
    CompiledTerm range = checker.check(node.call().target().get());
    int slot = checker.nextSlot(node);
    ValueType element = elementType(node, range);
    String variable = arguments.get(variables - 1).ident().name();
    checker.enter(new TypeChecker.Local(variable, element, range.reads().local(slot)));
    if (transforms) {
      enterIndex(node, range);
    }
    CompiledTerm always = CompiledTerm.literal(BOOLEAN, true, range.span());
    CelExpr first = arguments.get(variables);
    CompiledTerm condition =
        name.equals("sortBy")
            ? sortKey(first)
            : maps && bodies == 1 ? always : checker.checkCondition(first);
    CompiledTerm result = checker.check(arguments.get(maps ? arguments.size() - 1 : 0));
    IntStream.range(0, variables).forEach(each -> checker.leave());

    Loop loop = new Loop(range, slot, name.equals("sortBy") ? always : condition, transforms);
    CompiledTerm.Evaluator evaluator =
        switch (name) {
          case "all" -> frame -> !loop.finds(false, frame);
          case "exists" -> frame -> loop.finds(true, frame);
          case "filter", "map", "transformList" -> frame -> loop.collect(result, frame);
          case "sortBy" -> frame -> loop.sort(condition, frame);
          default -> frame -> loop.collect(result, frame).size() == 1;
        };
    ValueType type =
        maps || name.equals("filter") || name.equals("sortBy")
            ? new ListType(result.type())
            : BOOLEAN;
    List<CompiledTerm> parts = List.of(range, condition, result);
    return CompiledTerm.of(type, evaluator, checker.spans.around(node, parts), Form.MACRO, parts)
        .withName(variable)
        .withReads(
            ReadPaths.of(parts)
                .without(slot)
                .without(slot + variables - 1)
                .withOriginsOf(result.reads().wrapped()));
  }

  /** The index takes the slot after the element's. */
  private void enterIndex(CelExpr node, CompiledTerm range) {
    if (range.type() instanceof MapType) {
      checker.error(node, "transformList() needs a list; go through a map's keys with map()");
    }
    String name = node.call().args().get(0).ident().name();
    checker.enter(
        new TypeChecker.Local(
            name, ValueType.Scalar.INTEGER, ReadPaths.NONE.bound(checker.nextSlot(node))));
  }

  private CompiledTerm sortKey(CelExpr node) {
    CompiledTerm key = checker.check(node);
    return key.type() instanceof ValueType.Scalar
        ? key
        : checker.error(
            key.span(), "sortBy() cannot order by " + checker.types.describe(key.type()));
  }

  private ValueType elementType(CelExpr node, CompiledTerm range) {
    if (range.type() instanceof ListType list) {
      return TypeRules.extracted(list.element());
    }
    if (range.type() instanceof MapType) {
      return STRING;
    }
    if (range.type() != DYNAMIC) {
      checker.error(
          node,
          "%s() needs a list or a map, not %s"
              .formatted(node.call().function(), checker.types.describe(range.type())));
    }
    return DYNAMIC;
  }

  private record Loop(CompiledTerm range, int slot, CompiledTerm condition, boolean indexed) {
    /** One element with the wanted answer outweighs the failures of others, as under {@code ||}. */
    boolean finds(boolean wanted, EvaluationFrame frame) {
      ExpressionFailure first = null;
      for (Object element : elements(frame)) {
        try {
          if (test(element, frame) == wanted) {
            return true;
          }
        } catch (ExpressionFailure failure) {
          frame.budget.spend(LogicCompiler.STEPS_PER_FAILURE);
          first = first == null ? failure : first;
        }
      }
      if (first != null) {
        throw first;
      }
      return false;
    }

    List<@Nullable Object> collect(CompiledTerm result, EvaluationFrame frame) {
      return collect(elements(frame), result, frame);
    }

    List<@Nullable Object> sort(CompiledTerm key, EvaluationFrame frame) {
      List<?> elements = elements(frame);
      return ListExtensions.sortedBy(elements, collect(elements, key, frame), frame);
    }

    private List<@Nullable Object> collect(
        List<?> elements, CompiledTerm result, EvaluationFrame frame) {
      List<@Nullable Object> results = new ArrayList<>();
      long index = 0;
      for (Object element : elements) {
        if (indexed) {
          frame.bind(slot + 1, index++);
        }
        if (test(element, frame)) {
          results.add(ValueLimits.charge(result.evaluator().run(frame), frame.budget));
        }
      }
      return Collections.unmodifiableList(results);
    }

    private boolean test(@Nullable Object element, EvaluationFrame frame) {
      frame.budget.spend(1);
      frame.bind(slot, ValueLimits.normalizeNumber(element));
      return LogicCompiler.holds(condition, frame);
    }

    /** A map's keys are sorted, since a replay must meet them in the same order. */
    private List<?> elements(EvaluationFrame frame) {
      frame.budget.spend(1);
      Object value = range.evaluator().run(frame);
      if (value instanceof List<?> list) {
        return list;
      }
      if (value instanceof Map<?, ?> map && !indexed) {
        map.keySet().forEach(key -> ValueLimits.charge(key, frame.budget));
        return map.keySet().stream().sorted(Comparator.comparing(String::valueOf)).toList();
      }
      throw new ExpressionFailure(
          range.source() + (indexed ? " is not a list" : " is neither a list nor a map"));
    }
  }
}
