package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.source.Position;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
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
  private final ExpressionCompiler compiler;
  private final LiteralChecker literals;
  private final AssignmentChecker fit;
  private final StructTypes structs;
  private int compiled;

  public ExpressionLinker(LinkDiagnostics diagnostics, SymbolTable symbols) {
    this.structs = new StructTypes(symbols);
    this.diagnostics = diagnostics;
    this.compiler = new ExpressionCompiler(structs.all());
    this.literals = new LiteralChecker(structs, compiler, symbols.roles());
    this.fit = new AssignmentChecker(structs);
  }

  @Nullable LocatedExpression compile(
      @Nullable SourceNode node, String token, ExpressionScope scope) {
    if (node == null) {
      return null;
    }
    if (!(node instanceof SourceNode.Scalar scalar)) {
      diagnostics.error(
          node.position(), token, "This must be " + Grammar.Shape.EXPRESSION.description + ".");
      return null;
    }
    if (++compiled > MAX_EXPRESSIONS) {
      throw diagnostics.limitExceeded(
          node.position(), token, "A program has at most " + MAX_EXPRESSIONS + " expressions.");
    }
    try {
      Expression expression =
          compiler.compile(source(scalar), scope.variables(), scope.allowsNext());
      var result = new LocatedExpression(expression, scalar, token, scope, diagnostics);
      literals.check(result);
      return result;
    } catch (InvalidExpressionException invalid) {
      invalid.errors().forEach(fault -> report(fault, scalar, token, scope));
      return null;
    }
  }

  @Nullable LocatedExpression condition(Declaration in, String key, ExpressionScope scope) {
    return typed(
        in.node(key),
        in.token(),
        scope,
        new AssignmentChecker.Target("'" + key + "'", FieldType.Plain.BOOLEAN, true));
  }

  /** Compiles an expression whose value goes into a field or an input. */
  @Nullable LocatedExpression typed(
      @Nullable SourceNode node,
      String token,
      ExpressionScope scope,
      AssignmentChecker.Target target) {
    LocatedExpression result = compile(node, token, scope);
    return result != null && fit.check(result, target) ? result : null;
  }

  /** Compiles expressions whose values are sent out as JSON, sorted by name. */
  Map<String, Expression> jsonValues(
      Declaration in, Collection<SourceNode.Entry> entries, ExpressionScope scope) {
    Map<String, Expression> values = new TreeMap<>();
    for (SourceNode.Entry entry : entries) {
      NameRule.checkFreeForm(SourceString.keyOf(entry), in);
      LocatedExpression value = compile(entry.value(), in.token(), scope);
      if (value != null) {
        AssignmentChecker.checkSerializable(value);
        values.put(entry.key(), value.expression());
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** The type of an action's input, with further members that are always absent. */
  ValueType inputWith(SymbolTable.ActionSymbol action, List<String> absent) {
    return structs.inputWith(action, absent);
  }

  /**
   * Checks the syntax of the expressions in a declaration that nothing uses. Their variables have
   * no types, so no more can be checked.
   */
  public void checkUnused(Declaration unused) {
    unused.walk(
        each -> {
          ExpressionScope scope =
              ExpressionScope.untyped()
                  .with(requireNonNullElse(each.string("as"), "item"), ValueType.Scalar.DYNAMIC);
          each.grammar()
              .keys()
              .forEach(
                  (key, rule) ->
                      sourcesOf(each, key, rule.shape())
                          .forEach(node -> compile(node, each.token(), scope)));
        });
  }

  private static Stream<SourceNode> sourcesOf(Declaration in, String key, Grammar.Shape shape) {
    Stream<SourceNode> values = in.entries(key).stream().map(SourceNode.Entry::value);
    return switch (shape) {
      case EXPRESSION -> Stream.ofNullable(in.node(key));
      case EXPRESSIONS -> values;
      case EVENTS ->
          values
              .flatMap(event -> Declaration.entriesOf(event).stream())
              .map(SourceNode.Entry::value);
      default -> Stream.empty();
    };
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

  private void report(
      InvalidExpressionException.CompileError fault,
      SourceNode.Scalar node,
      String token,
      ExpressionScope scope) {
    Position at = diagnostics.locate(node, fault.offset());
    String name = fault.name();
    if (diagnostics.hasErrorAt(at)) {
      return;
    }
    if (name != null && isHidden(name, fault, scope)) {
      diagnostics.error(
          at,
          token,
          "%s cannot read '%s'. It sees: %s."
              .formatted(
                  scope.place(),
                  name,
                  String.join(", ", new TreeSet<>(scope.variables().keySet()))));
      return;
    }
    String nearest = name == null ? null : Spelling.nearest(name, fault.candidates());
    if (name == null || nearest != null || diagnostics.isComplete(token)) {
      boolean dependsOnCaller = scope.caller() != null && source(node).contains("input");
      String usedBy = dependsOnCaller ? " It applies to " + scope.caller() + "." : "";
      diagnostics.error(at, token, fault.message() + "." + usedBy, nearest);
    }
  }

  private static boolean isHidden(
      String name, InvalidExpressionException.CompileError fault, ExpressionScope scope) {
    return ExpressionScope.NAMES.contains(name)
        && fault.candidates().containsAll(scope.variables().keySet());
  }
}
