package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Compiles {@code found} and {@code lookup}, which find an instance by its id or a unique key. */
record LookupCompiler(TypeChecker checker) {

  static final List<String> NAMES = List.of("found", "lookup");

  /** Gives the instance or, if it only {@code tests}, whether there is one. */
  record Call(String entity, String variable, List<String> fields, CompiledTerm key, boolean tests)
      implements CompiledTerm.Evaluator {

    @Override
    public Object run(EvaluationFrame frame) {
      frame.budget.spend(1);
      if (!(frame.scope.variable(variable) instanceof InstanceFinder finder)) {
        throw new ExpressionFailure("nothing can be looked up here");
      }
      Struct instance = finder.find((Map<?, ?>) requireNonNull(key.evaluator().run(frame)));
      if (tests) {
        return instance != null;
      }
      if (instance == null) {
        throw new ExpressionFailure(
            "no %s has this %s".formatted(entity, String.join(" and ", fields)));
      }
      return instance;
    }
  }

  CompiledTerm call(CelExpr node) {
    String name = node.call().function();
    List<CelExpr> arguments =
        Stream.concat(node.call().target().stream(), node.call().args().stream()).toList();
    List<CompiledTerm> operands = arguments.stream().map(checker::check).toList();
    if (operands.size() != 2
        || !(operands.get(0).constant() instanceof String written)
        || !isKey(arguments.get(1), operands.get(1))) {
      return checker.error(
          node,
          "%1$s() takes an entity and a key, both written out: %1$s('module.entity', {'field': value})"
              .formatted(name));
    }
    Set<String> entities = checker.types.uniqueKeys().keySet();
    String module = checker.environment.module();
    if (!written.contains(".") && module.equals(FunctionTable.ANY_MODULE)) {
      return CompiledTerm.literal(
          ValueType.Scalar.DYNAMIC, null, checker.spans.around(node, operands));
    }
    String entity = written.contains(".") ? written : module + "." + written;
    if (!entities.contains(entity)) {
      return checker.reportUnknown(
          arguments.get(0), "There is no entity '" + entity + "'", entity, entities);
    }
    CompiledTerm key = operands.get(1);
    List<String> fields = check(entity, arguments.get(1), key);
    String variable = InstanceFinder.variable(entity);
    boolean tests = name.equals("found");
    var evaluator = new Call(entity, variable, fields, key, tests);
    ValueType type = tests ? BOOLEAN : new ValueType.StructType(entity);
    return CompiledTerm.of(
            type,
            evaluator,
            checker.spans.around(node, operands),
            ExpressionTree.Form.OTHER,
            operands)
        .withName(name)
        .withReads(reads(variable, fields, ReadPaths.of(operands)));
  }

  private static boolean isKey(CelExpr node, CompiledTerm map) {
    return node.getKind() == CelExpr.ExprKind.Kind.MAP
        && map.operands().stream()
            .limit(map.operands().size() / 2)
            .allMatch(field -> field.constant() instanceof String);
  }

  /** Returns the key's fields. */
  private List<String> check(String entity, CelExpr node, CompiledTerm key) {
    var instance = new ValueType.StructType(entity);
    Map<String, ValueType> types = checker.types.fields(instance);
    List<CompiledTerm> values = LiteralCompiler.values(key);
    List<String> fields = new ArrayList<>();
    for (CompiledTerm value : values) {
      CelExpr name = node.map().entries().get(fields.size()).key();
      String field = name.constant().stringValue();
      ValueType type = field.equals("id") ? instance : types.get(field);
      if (type == null) {
        checker.reportUnknown(
            name, entity + " has no field '" + field + "'", field, types.keySet());
      } else if (!checker.types.comparable(type, value.type())) {
        checker.error(
            value.span(),
            "'%s' takes %s, not %s"
                .formatted(
                    field, checker.types.describe(type), checker.types.describe(value.type())));
      }
      fields.add(field);
    }
    List<List<String>> keys = new ArrayList<>(List.of(List.of("id")));
    keys.addAll(requireNonNull(checker.types.uniqueKeys().get(entity)));
    if (types.keySet().containsAll(fields)
        && keys.stream().map(Set::copyOf).noneMatch(Set.copyOf(fields)::equals)) {
      checker.error(
          key.span(),
          "%s is not a unique key of %s, whose keys are %s"
              .formatted(fields, entity, keys.stream().map(List::toString).collect(joining(", "))));
    }
    return fields;
  }

  /** It reads the key's fields on every instance, and its value is any one of those. */
  private static ReadPaths reads(String variable, List<String> fields, ReadPaths operands) {
    Set<String> ended = new LinkedHashSet<>(operands.ended());
    fields.forEach(field -> ended.add(variable + "." + field));
    return new ReadPaths(
        ended, Set.of(), ReadPaths.variable(variable).origins(), operands.locals());
  }
}
