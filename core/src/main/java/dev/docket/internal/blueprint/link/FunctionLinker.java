package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.DeclaredFunction.Parameter;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FunctionType;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Links the functions that modules declare. Each body is first checked by itself, against the
 * signatures of the others. One that is invalid or recursive is then left out of its calls, so that
 * its errors are reported once.
 */
final class FunctionLinker {
  private final SymbolTable symbols;
  private final StructTypes structs;
  private final ExpressionLinker expressions;
  private final Map<String, Declaration> declarations = new LinkedHashMap<>();
  private final Map<String, DeclaredFunction> functions = new TreeMap<>();

  FunctionLinker(SymbolTable symbols, StructTypes structs, ExpressionLinker expressions) {
    this.symbols = symbols;
    this.structs = structs;
    this.expressions = expressions;
  }

  /** Also makes the functions known to the expressions that are compiled from now on. */
  FunctionTable link() {
    Set<String> known = Set.copyOf(structs.all().keySet());
    for (Declaration module : symbols.modules().values()) {
      var types = FieldTypeReader.ofFunctions(symbols.entities().keySet(), module.name());
      module.children("functions").forEach(each -> declarations.put(each.token(), each));
      module
          .children("functions")
          .forEach(each -> functions.put(each.token(), signature(each, types)));
    }
    Map<String, Map<String, ValueType>> rows = new TreeMap<>(structs.all());
    rows.keySet().removeAll(known);
    expressions.use(new FunctionTable(Map.copyOf(functions), rows));
    var calls = new DependencyGraph();
    declarations.values().forEach(declared -> addBody(declared, calls));
    for (List<String> cycle : calls.sort().cycles()) {
      requireNonNull(declarations.get(cycle.get(0)))
          .errorInValue("is", "A function cannot call itself: " + String.join(" -> ", cycle) + ".");
      cycle.forEach(token -> functions.computeIfPresent(token, (key, each) -> each.withBody(null)));
    }
    var table = new FunctionTable(Collections.unmodifiableMap(functions), rows);
    expressions.use(table);
    return table;
  }

  private DeclaredFunction signature(Declaration declared, FieldTypeReader types) {
    declared.require("returns");
    if (declared.mentions("use")) {
      declared.forbid("cannot stand beside 'use'", "is");
    } else {
      declared.require("is");
    }
    List<Parameter> parameters =
        declared.children("params").stream()
            .map(each -> new Parameter(each.name(), type(each, each.token(), types, false)))
            .toList();
    if (parameters.size() > EvaluationFrame.MAX_PARAMETERS) {
      declared.errorInValue(
          "params", "A function has at most " + EvaluationFrame.MAX_PARAMETERS + " parameters.");
    }
    Declaration returns = declared.onlyChild("returns");
    return new DeclaredFunction(
        declared.token(),
        parameters,
        returns == null
            ? new FunctionType(null, ValueType.Scalar.DYNAMIC, false)
            : type(returns, declared.token(), types, declared.has("use")),
        null,
        declared.string("use"),
        CanonicalForm.function(declared.source().toJson()));
  }

  private FunctionType type(
      Declaration declared, String name, FieldTypeReader types, boolean required) {
    FieldType type = types.read(declared);
    return new FunctionType(
        type, structs.valueType(type, "function:" + name), declared.flag("required", required));
  }

  private void addBody(Declaration declared, DependencyGraph calls) {
    DeclaredFunction function = requireNonNull(functions.get(declared.token()));
    ExpressionScope scope = ExpressionScope.function();
    for (Parameter parameter : function.parameters()) {
      scope = scope.with(parameter.name(), parameter.type().valueType());
    }
    LocatedExpression body =
        expressions.compile(declared.node("is"), declared.token(), scope, null);
    if (body == null) {
      return;
    }
    body.expression().functions().forEach(called -> calls.add(function.token(), called.token()));
    var types = new TypeRules(structs.all(), structs.uniqueKeys());
    ValueType given = body.expression().type();
    ValueType returns = function.returns().valueType();
    if (!types.fits(given, returns)) {
      body.error(
          0,
          "%s returns %s, but this gives %s."
              .formatted(function, StructTypes.describe(returns), StructTypes.describe(given)));
    } else if (function.parameters().size() <= EvaluationFrame.MAX_PARAMETERS) {
      functions.put(function.token(), function.withBody(body.expression().source()));
    }
  }
}
