package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static java.util.stream.Collectors.joining;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.function.CallArguments;
import dev.docket.internal.blueprint.expression.function.FunctionLibrary;
import dev.docket.internal.blueprint.expression.function.Overload;
import dev.docket.internal.blueprint.expression.function.ParameterKind;
import dev.docket.internal.request.NameRules;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles calls of the functions and operators in the {@link FunctionLibrary}. {@code f(a, b)} and
 * {@code a.f(b)} are the same call.
 */
record CallCompiler(TypeChecker checker) {
  private static final int MAX_SEQUENCE_LENGTH = 128;
  private static final Map<String, Form> COMPARISONS =
      Map.of(
          "_==_", Form.EQ,
          "_!=_", Form.NE,
          "_<_", Form.LT,
          "_<=_", Form.LTE,
          "_>_", Form.GT,
          "_>=_", Form.GTE,
          "@in", Form.IN,
          "startsWith", Form.STARTS_WITH,
          "endsWith", Form.ENDS_WITH,
          "contains", Form.CONTAINS);

  CompiledTerm call(CelExpr node) {
    String name = node.call().function();
    String prefix = checker.isNamespaced(node) ? checker.prefix(node) : null;
    List<String> namespace = prefix == null ? List.of() : namesUnder(prefix);
    if (!namespace.isEmpty()) {
      return namespace.contains(name)
          ? namespaced(node, prefix + "." + name)
          : checker.reportUnknown(
              node, "%s has no function '%s'".formatted(prefix, name), name, namespace);
    }
    Form comparison = COMPARISONS.get(name);
    List<CompiledTerm> operands =
        Stream.concat(node.call().target().stream(), node.call().args().stream())
            .map(checker::check)
            .map(operand -> comparison == null ? operand : operand.observed())
            .toList();
    if (name.equals("next")) {
      return next(node, operands);
    }
    if (FunctionLibrary.STANDARD.named(name).isEmpty()) {
      return unknown(node, name);
    }
    Form form = name.equals("!_") ? Form.NOT : comparison == null ? Form.OTHER : comparison;
    CompiledTerm term =
        resolve(node, name, form, comparison == null ? operands : SizeComparison.bound(operands));
    if (name.equals("flatten")) {
      term = term.withReads(term.reads().flattened(operands.get(0).type(), term.type()));
    }
    return isOperator(name) ? term : term.observed();
  }

  /** The functions of a module, or of a library such as {@code math}. */
  private List<String> namesUnder(String prefix) {
    return Stream.concat(
            checker.functions.namesIn(prefix).stream(),
            ExpressionCompiler.functionNames().stream()
                .filter(name -> name.startsWith(prefix + "."))
                .map(name -> name.substring(prefix.length() + 1)))
        .toList();
  }

  private CompiledTerm namespaced(CelExpr node, String name) {
    CompiledTerm term;
    if (name.equals(BindCompiler.NAME)) {
      term = new BindCompiler(checker).bind(node);
    } else {
      List<CompiledTerm> operands = node.call().args().stream().map(checker::check).toList();
      boolean listed = operands.size() > 1 && FunctionLibrary.STANDARD.isVariadic(name);
      term =
          resolve(
              node,
              name,
              Form.OTHER,
              listed ? List.of(new LiteralCompiler(checker).list(node, operands)) : operands);
    }
    return term.withSpan(term.span().from(checker.spans.anchor(node.call().target().orElseThrow())))
        .observed();
  }

  private CompiledTerm unknown(CelExpr node, String name) {
    String message = "There is no function '" + name + "'";
    DeclaredFunction elsewhere = checker.functions.find(FunctionTable.ANY_MODULE, name);
    if (elsewhere != null) {
      return checker.error(node, message + " in this module; write " + elsewhere);
    }
    for (String qualified : ExpressionCompiler.functionNames()) {
      if (qualified.endsWith("." + name)) {
        return checker.error(node, message + "; write " + qualified + "()");
      }
    }
    List<String> known = new ArrayList<>(ExpressionCompiler.functionNames());
    known.addAll(checker.functions.namesIn(checker.environment.module()));
    return checker.reportUnknown(node, message, name, known);
  }

  private CompiledTerm resolve(CelExpr node, String name, Form form, List<CompiledTerm> operands) {
    List<ValueType> given = operands.stream().map(CompiledTerm::type).toList();
    List<Overload> fitting = new ArrayList<>();
    ValueType type = null;
    for (Overload overload : FunctionLibrary.STANDARD.named(name)) {
      ValueType result = overload.resultFor(given, checker.types);
      if (result != null && (fitting.isEmpty() || given.contains(DYNAMIC))) {
        fitting.add(overload);
        type = type == null || type.equals(result) ? result : DYNAMIC;
      }
    }
    if (type == null) {
      return checker.error(node, mismatchMessage(name, given));
    }
    Span span = checker.spans.around(node, operands);
    return CompiledTerm.of(
            type, new Invocation(name, type, fitting, operands), span, form, operands)
        .withName(name);
  }

  private CompiledTerm next(CelExpr node, List<CompiledTerm> operands) {
    if (!checker.environment.allowsNext()) {
      return checker.error(node, "next() may be used only in set and initial");
    }
    if (operands.size() != 1
        || !(operands.get(0).type() == ValueType.Scalar.STRING
            || operands.get(0).type() == DYNAMIC)) {
      return checker.error(node, "next() takes the name of a sequence, as in next('number')");
    }
    CompiledTerm.Evaluator evaluator =
        frame -> {
          frame.budget.spend(1);
          if (operands.get(0).evaluator().run(frame) instanceof String sequence
              && NameRules.isValid(sequence, MAX_SEQUENCE_LENGTH)) {
            return frame.scope.next(sequence);
          }
          throw new ExpressionFailure("a sequence's name " + NameRules.rule(MAX_SEQUENCE_LENGTH));
        };
    return CompiledTerm.of(
            INTEGER, evaluator, checker.spans.around(node, operands), Form.OTHER, operands)
        .withName("next")
        .observed();
  }

  private String mismatchMessage(String name, List<ValueType> given) {
    Stream<String> described = given.stream().map(checker.types::describe);
    if (isOperator(name)) {
      return display(name) + " does not apply to " + described.collect(joining(" and "));
    }
    String offered =
        FunctionLibrary.STANDARD.named(name).stream()
            .map(overload -> overload.parameters().stream().map(ParameterKind::toString))
            .map(kinds -> kinds.collect(joining(", ", "(", ")")))
            .collect(joining(" or "));
    String asked = described.collect(joining(", ", "(", ")"));
    return display(name) + " does not take " + asked + "; it takes " + offered;
  }

  static boolean isOperator(String name) {
    return !Character.isLetter(name.charAt(0));
  }

  private static String display(String name) {
    return isOperator(name) ? "'" + name.replaceAll("[_@]", "") + "'" : name + "()";
  }

  /**
   * Evaluates the operands, and calls the first overload that accepts their values. The static
   * types cannot settle this, because a value may be null or dynamic.
   */
  record Invocation(
      String name, ValueType type, List<Overload> overloads, List<CompiledTerm> operands)
      implements CompiledTerm.Evaluator {
    @Override
    public @Nullable Object run(EvaluationFrame frame) {
      frame.budget.spend(1);
      @Nullable Object[] values = new Object[operands.size()];
      for (int index = 0; index < values.length; index++) {
        values[index] = operands.get(index).evaluator().run(frame);
      }
      return call(values, frame);
    }

    @Nullable Object call(@Nullable Object[] values, EvaluationFrame frame) {
      CallArguments arguments = new CallArguments(values, frame);
      for (Overload overload : overloads) {
        if (overload.takes(arguments)) {
          return apply(overload, arguments);
        }
      }
      throw new ExpressionFailure(
          display(name)
              + " does not apply to "
              + Arrays.stream(values).map(ParameterKind::describe).collect(joining(" and ")));
    }

    private @Nullable Object apply(Overload overload, CallArguments arguments) {
      try {
        Object result = overload.body().apply(arguments);
        return overload.typing() instanceof Overload.FixedResultType
            ? result
            : TypeRules.widen(type, result);
      } catch (ArithmeticException | DateTimeException overflow) {
        throw new ExpressionFailure("the result of " + display(name) + " is out of range");
      }
    }
  }
}
