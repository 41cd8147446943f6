package dev.docket.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.blueprint.FieldType;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionCompiler;
import dev.docket.expression.InvalidExpression;
import dev.docket.expression.ValueType;
import dev.docket.source.Node;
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
final class Expressions {
  /** Each use counts, so a guard counts once for every action that it applies to. */
  static final int MAX_EXPRESSIONS = 20_000;

  private final Report report;
  private final ExpressionCompiler compiler;
  private final Literals literals;
  private final Fit fit;
  private final Structs structs;
  private int compiled;

  Expressions(Report report, Outline outline) {
    this.structs = new Structs(outline);
    this.report = report;
    this.compiler = new ExpressionCompiler(structs.all());
    this.literals = new Literals(structs, compiler, outline.roles());
    this.fit = new Fit(structs);
  }

  @Nullable Compiled compile(@Nullable Node node, String token, Sight sight) {
    if (node == null) {
      return null;
    }
    if (!(node instanceof Node.Scalar scalar)) {
      report.add(
          node.position(), token, "This must be " + Grammar.Shape.EXPRESSION.description + ".");
      return null;
    }
    if (++compiled > MAX_EXPRESSIONS) {
      throw report.halt(
          node.position(), token, "A program has at most " + MAX_EXPRESSIONS + " expressions.");
    }
    try {
      Expression expression =
          compiler.compile(source(scalar), sight.variables(), sight.allowsNext());
      var result = new Compiled(expression, scalar, token, sight, report);
      literals.check(result);
      return result;
    } catch (InvalidExpression invalid) {
      invalid.faults().forEach(fault -> report(fault, scalar, token, sight));
      return null;
    }
  }

  @Nullable Compiled condition(Declaration in, String key, Sight sight) {
    return typed(
        in.node(key),
        in.token(),
        sight,
        new Fit.Target("'" + key + "'", FieldType.Plain.BOOLEAN, true));
  }

  /** Compiles an expression whose value goes into a field or an input. */
  @Nullable Compiled typed(@Nullable Node node, String token, Sight sight, Fit.Target target) {
    Compiled result = compile(node, token, sight);
    return result != null && fit.check(result, target) ? result : null;
  }

  /** Compiles expressions whose values are sent out as JSON, sorted by name. */
  Map<String, Expression> published(Declaration in, Collection<Node.Entry> entries, Sight sight) {
    Map<String, Expression> values = new TreeMap<>();
    for (Node.Entry entry : entries) {
      NameRule.checkFree(Word.keyOf(entry), in);
      Compiled value = compile(entry.value(), in.token(), sight);
      if (value != null) {
        Fit.checkPublishable(value);
        values.put(entry.key(), value.expression());
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** The type of an action's input, with further members that are always absent. */
  ValueType inputWith(Outline.ActionPart action, List<String> absent) {
    return structs.inputWith(action, absent);
  }

  /**
   * Checks the syntax of the expressions in a declaration that nothing uses. Their variables have
   * no types, so no more can be checked.
   */
  void checkUnused(Declaration unused) {
    unused.walk(
        each -> {
          Sight sight =
              Sight.untyped()
                  .with(requireNonNullElse(each.string("as"), "item"), ValueType.Scalar.DYNAMIC);
          each.grammar()
              .keys()
              .forEach(
                  (key, rule) ->
                      sourcesOf(each, key, rule.shape())
                          .forEach(node -> compile(node, each.token(), sight)));
        });
  }

  private static Stream<Node> sourcesOf(Declaration in, String key, Grammar.Shape shape) {
    Stream<Node> values = in.entries(key).stream().map(Node.Entry::value);
    return switch (shape) {
      case EXPRESSION -> Stream.ofNullable(in.node(key));
      case EXPRESSIONS -> values;
      case EVENTS ->
          values.flatMap(event -> Declaration.entriesOf(event).stream()).map(Node.Entry::value);
      default -> Stream.empty();
    };
  }

  /** A plain number, boolean or null stands for the literal that it looks like. */
  private static String source(Node.Scalar scalar) {
    JsonNode value = Canonical.normal(scalar.value());
    if (value.isNumber()) {
      boolean tooLargeForInteger = value.isIntegralNumber() && !value.canConvertToLong();
      return value.decimalValue().toPlainString() + (tooLargeForInteger ? ".0" : "");
    }
    return value.isString() ? value.stringValue() : value.toString();
  }

  private void report(InvalidExpression.Fault fault, Node.Scalar node, String token, Sight sight) {
    Position at = report.locate(node, fault.offset());
    String name = fault.name();
    if (report.hasFaultAt(at)) {
      return;
    }
    if (name != null && isHidden(name, fault, sight)) {
      report.add(
          at,
          token,
          "%s cannot read '%s'. It sees: %s."
              .formatted(
                  sight.place(),
                  name,
                  String.join(", ", new TreeSet<>(sight.variables().keySet()))));
      return;
    }
    String nearest = name == null ? null : Spelling.nearest(name, fault.candidates());
    if (name == null || nearest != null || report.isComplete(token)) {
      boolean dependsOnCaller = sight.caller() != null && source(node).contains("input");
      String usedBy = dependsOnCaller ? " It applies to " + sight.caller() + "." : "";
      report.add(at, token, fault.message() + "." + usedBy, nearest);
    }
  }

  private static boolean isHidden(String name, InvalidExpression.Fault fault, Sight sight) {
    return Sight.NAMES.contains(name) && fault.candidates().containsAll(sight.variables().keySet());
  }
}
