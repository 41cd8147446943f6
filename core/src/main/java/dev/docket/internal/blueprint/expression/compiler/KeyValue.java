package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A part of an expression from which {@code found} or {@code lookup} takes a key's value.
 *
 * @param field a field of the entity, or {@code id}
 * @param direct whether it stands in the key itself, and in no function's body
 */
public record KeyValue(String entity, String field, ExpressionTree value, boolean direct) {

  /** Where a key reads a variable or a parameter, what that is bound to counts too. */
  public static Stream<KeyValue> in(ExpressionTree expression) {
    return in((CompiledTerm) expression, Map.of());
  }

  /** {@code bound} has, by slot, the parts that each plain variable takes its value from. */
  private static Stream<KeyValue> in(CompiledTerm term, Map<Integer, List<CompiledTerm>> bound) {
    if (term.paths().stream().noneMatch(path -> InstanceFinder.entityOf(path) != null)) {
      return Stream.empty();
    }
    List<KeyValue> found = new ArrayList<>();
    if (term.evaluator().unobserved() instanceof CallEvaluator call) {
      Map<Integer, List<CompiledTerm>> parameters = new HashMap<>();
      for (CompiledTerm argument : call.arguments()) {
        in(argument, bound).forEach(found::add);
        parameters.put(parameters.size(), plain(argument, bound).toList());
      }
      in(call.body(), parameters).forEach(key -> found.add(key.from(key.value())));
      return found.stream();
    }
    if (term.evaluator().unobserved() instanceof LookupCompiler.Call call) {
      for (int index = 0; index < call.fields().size(); index++) {
        CompiledTerm value = LiteralCompiler.values(call.key()).get(index);
        var key = new KeyValue(call.entity(), call.fields().get(index), value, true);
        found.add(key);
        behind(value, bound).forEach(source -> found.add(key.from(source)));
      }
    }
    for (CompiledTerm operand : term.operands()) {
      Map<Integer, List<CompiledTerm>> inner = new HashMap<>(bound);
      int binds = operand.reads().locals() & ~term.reads().locals();
      if (binds != 0) {
        inner.put(
            Integer.numberOfTrailingZeros(binds), plain(term.operands().get(0), bound).toList());
      }
      in(operand, inner).forEach(found::add);
    }
    return found.stream();
  }

  /** A field of an instance or a row has a path of its own, so those are left out. */
  private static Stream<CompiledTerm> plain(
      CompiledTerm term, Map<Integer, List<CompiledTerm>> bound) {
    ValueType type = term.type() instanceof ValueType.ListType list ? list.element() : term.type();
    return type instanceof ValueType.StructType
        ? Stream.empty()
        : Stream.concat(Stream.of(term), behind(term, bound));
  }

  private static Stream<CompiledTerm> behind(
      CompiledTerm term, Map<Integer, List<CompiledTerm>> bound) {
    return bound.entrySet().stream()
        .filter(slot -> (term.reads().locals() & (1 << slot.getKey())) != 0)
        .flatMap(slot -> slot.getValue().stream())
        .filter(Collections.newSetFromMap(new IdentityHashMap<>())::add);
  }

  private KeyValue from(ExpressionTree source) {
    return new KeyValue(entity, field, source, false);
  }
}
