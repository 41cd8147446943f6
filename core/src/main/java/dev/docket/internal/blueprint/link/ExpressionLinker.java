package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.compiler.Environment;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.source.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Compiles a program's expressions and reports their errors at their source positions. A method
 * returns null for an expression that is absent or invalid.
 */
public final class ExpressionLinker {
  /** Each use counts, so a guard counts once for every action that it applies to. */
  static final int MAX_EXPRESSIONS = 20_000;

  private final LinkDiagnostics diagnostics;
  private final StructTypes structs;
  private final Set<String> modules;
  private ExpressionCompiler compiler;
  private final List<LocatedExpression> compiled = new ArrayList<>();
  private final Set<SourceNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private int count;

  ExpressionLinker(LinkDiagnostics diagnostics, StructTypes structs, Set<String> modules) {
    this.diagnostics = diagnostics;
    this.structs = structs;
    this.modules = modules;
    this.compiler = new ExpressionCompiler(structs.all(), structs.uniqueKeys(), FunctionTable.NONE);
  }

  void use(FunctionTable functions) {
    compiler = new ExpressionCompiler(structs.all(), structs.uniqueKeys(), functions);
  }

  /** Every expression that has compiled, once for each use. */
  public List<LocatedExpression> all() {
    return Collections.unmodifiableList(compiled);
  }

  /** Whether any pass has tried to compile this value. */
  public boolean hasVisited(SourceNode node) {
    return visited.contains(node);
  }

  public @Nullable LocatedExpression compile(
      @Nullable SourceNode node,
      String token,
      ExpressionScope scope,
      @Nullable AssignmentTarget target) {
    if (node == null) {
      return null;
    }
    if (!(node instanceof SourceNode.Scalar scalar)) {
      diagnostics.error(
          node.position(), token, "This must be " + Grammar.Shape.EXPRESSION.description + ".");
      return null;
    }
    visited.add(node);
    if (diagnostics.exceeds(++count, MAX_EXPRESSIONS)) {
      throw diagnostics.limitExceeded(
          node.position(), token, "A program has at most " + MAX_EXPRESSIONS + " expressions.");
    }
    try {
      ExpressionTree expression =
          compiler.compile(
              source(scalar),
              new Environment(moduleOf(token), scope.variables(), scope.allowsNext()));
      var result = new LocatedExpression(expression, scalar, token, scope, target, diagnostics);
      compiled.add(result);
      return result;
    } catch (InvalidExpressionException invalid) {
      invalid.errors().forEach(error -> reportError(error, scalar, token, scope));
      return null;
    }
  }

  @Nullable Expression typed(
      @Nullable SourceNode node,
      String token,
      ExpressionScope scope,
      @Nullable AssignmentTarget target) {
    LocatedExpression result = compile(node, token, scope, target);
    return result == null ? null : result.expression();
  }

  @Nullable Expression condition(Declaration in, String key, ExpressionScope scope) {
    return typed(
        in.node(key), in.token(), scope, AssignmentTarget.ofKey(key, FieldType.Plain.BOOLEAN));
  }

  /** Compiles expressions whose values are sent out as JSON, sorted by name. */
  Map<String, Expression> jsonValues(
      Declaration in, Collection<SourceNode.Entry> entries, ExpressionScope scope) {
    Map<String, Expression> values = new TreeMap<>();
    for (SourceNode.Entry entry : entries) {
      Expression value = typed(entry.value(), in.token(), scope, AssignmentTarget.JSON);
      if (value != null) {
        values.put(entry.key(), value);
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** A reusable facet that nothing uses is in no module. */
  private String moduleOf(String token) {
    String first = token.split("\\.", 2)[0];
    return modules.contains(first) ? first : FunctionTable.ANY_MODULE;
  }

  /** A plain number, boolean or null stands for the literal that it looks like. */
  private static String source(SourceNode.Scalar scalar) {
    JsonNode value = CanonicalForm.normalizeNumbers(scalar.value());
    if (value.isNumber()) {
      boolean tooLargeForInteger = value.isIntegralNumber() && !value.canConvertToLong();
      return value.decimalValue().toPlainString() + (tooLargeForInteger ? ".0" : "");
    }
    return value.isString() ? value.stringValue() : value.toString();
  }

  private void reportError(
      InvalidExpressionException.CompileError error,
      SourceNode.Scalar node,
      String token,
      ExpressionScope scope) {
    Position at = diagnostics.locate(node, error.offset());
    String name = error.name();
    if (diagnostics.hasErrorAt(at)) {
      return;
    }
    if (error.function() != null) {
      diagnostics.error(
          at,
          token,
          name != null && ExpressionScope.NAMES.contains(name)
              ? "%s cannot read '%s', which %s reads."
                  .formatted(scope.place(), name, error.function())
              : "%s cannot be called here. %s.".formatted(error.function(), error.message()));
      return;
    }
    if (name != null && isHidden(name, error, scope)) {
      String seen = String.join(", ", new TreeSet<>(scope.variables().keySet()));
      diagnostics.error(
          at, token, "%s cannot read '%s'. It sees: %s.".formatted(scope.place(), name, seen));
      return;
    }
    String nearest = name == null ? null : Spelling.nearest(name, error.candidates());
    if (name == null || nearest != null || diagnostics.isComplete(token)) {
      boolean dependsOnCaller = scope.caller() != null && source(node).contains("input");
      String usedBy = dependsOnCaller ? " It applies to " + scope.caller() + "." : "";
      diagnostics.error(at, token, error.message() + "." + usedBy, nearest);
    }
  }

  private static boolean isHidden(
      String name, InvalidExpressionException.CompileError error, ExpressionScope scope) {
    return ExpressionScope.NAMES.contains(name)
        && error.candidates().containsAll(scope.variables().keySet());
  }
}
