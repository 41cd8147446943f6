package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.INTEGER;
import static java.util.stream.Collectors.joining;

import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import dev.docket.identity.Names;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles calls of the functions and operators in the {@link Library}. {@code f(a, b)} and {@code
 * a.f(b)} are the same call.
 */
record Calls(Checker checker) {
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

  Term call(CelExpr node) {
    String name = node.call().function();
    Form comparison = COMPARISONS.get(name);
    List<Term> operands =
        Stream.concat(node.call().target().stream(), node.call().args().stream())
            .map(checker::check)
            .map(operand -> comparison == null ? operand : operand.told())
            .toList();
    if (name.equals("next")) {
      return next(node, operands);
    }
    if (Library.STANDARD.named(name).isEmpty()) {
      return unknown(node, name);
    }

    Form form = name.equals("!_") ? Form.NOT : comparison == null ? Form.OTHER : comparison;
    Term term = resolve(node, form, operands);
    return isOperator(name) ? term : term.told();
  }

  private Term resolve(CelExpr node, Form form, List<Term> operands) {
    String name = node.call().function();
    List<ValueType> given = operands.stream().map(Term::type).toList();
    List<Overload> fitting = new ArrayList<>();
    ValueType type = null;
    for (Overload overload : Library.STANDARD.named(name)) {
      ValueType result = overload.resultFor(given, checker.types);
      if (result != null && (fitting.isEmpty() || given.contains(DYNAMIC))) {
        fitting.add(overload);
        type = type == null || type.equals(result) ? result : DYNAMIC;
      }
    }
    if (type == null) {
      return checker.fault(node, misfit(name, given));
    }
    checkLiterals(name, operands);
    Span span = checker.text.around(node, operands);
    return Term.of(type, new Invocation(name, type, fitting, operands), span, form, operands);
  }

  private Term next(CelExpr node, List<Term> operands) {
    if (!checker.allowNext) {
      return checker.fault(node, "next() may be used only in set and initial");
    }
    if (operands.size() != 1
        || !(operands.get(0).type() == ValueType.Scalar.STRING
            || operands.get(0).type() == DYNAMIC)) {
      return checker.fault(node, "next() takes the name of a sequence, as in next('number')");
    }
    Term.Step step =
        frame -> {
          frame.fuel.burn(1);
          if (operands.get(0).step().run(frame) instanceof String sequence
              && Names.isValid(sequence, MAX_SEQUENCE_LENGTH)) {
            return frame.scope.next(sequence);
          }
          throw new ExpressionFailure("a sequence's name " + Names.rule(MAX_SEQUENCE_LENGTH));
        };
    return Term.of(INTEGER, step, checker.text.around(node, operands), Form.OTHER, operands).told();
  }

  private Term unknown(CelExpr node, String name) {

    List<String> known =
        Stream.of(Library.STANDARD.names(), Macros.NAMES, List.of("has", "next"))
            .flatMap(names -> names.stream().filter(other -> !isOperator(other)))
            .toList();
    return checker.unknown(node, "There is no function '" + name + "'", name, known);
  }

  /**
   * Parses at compile time each string literal that the function would parse when it runs, to
   * report errors early.
   */
  private void checkLiterals(String name, List<Term> operands) {
    for (int index = 0; index < operands.size(); index++) {
      if (operands.get(index).constant() instanceof String text) {
        try {
          parseLiteral(name, index, text);
        } catch (ExpressionFailure failure) {
          checker.fault(
              operands.get(index).span(),
              operands.get(index).source() + " won't do: " + failure.getMessage());
        }
      }
    }
  }

  private static void parseLiteral(String name, int index, String text) {
    switch (name + "#" + index) {
      case "decimal#0", "double#0" -> NumberFunctions.parse(text);
      case "round#2" -> NumberFunctions.roundingMode(text);
      case "matches#1" -> Patterns.compile(text);
      case "date#0" -> TimeText.date(text);
      case "timestamp#0" -> TimeText.timestamp(text);
      case "duration#0" -> TimeText.duration(text);
      default -> {
        if (index == 1 && TimeFunctions.takesZone(name)) {
          TimeText.zone(text);
        }
      }
    }
  }

  private String misfit(String name, List<ValueType> given) {
    Stream<String> described = given.stream().map(checker.types::describe);
    if (isOperator(name)) {
      return display(name) + " does not apply to " + described.collect(joining(" and "));
    }
    String offered =
        Library.STANDARD.named(name).stream()
            .map(overload -> overload.parameters().stream().map(Kind::toString))
            .map(kinds -> kinds.collect(joining(", ", "(", ")")))
            .collect(joining(" or "));
    String asked = described.collect(joining(", ", "(", ")"));
    return display(name) + " does not take " + asked + "; it takes " + offered;
  }

  private static boolean isOperator(String name) {
    return !Character.isLetter(name.charAt(0));
  }

  private static String display(String name) {
    return isOperator(name) ? "'" + name.replaceAll("[_@]", "") + "'" : name + "()";
  }

  /**
   * Evaluates the operands, and calls the first overload that accepts their values. The static
   * types cannot settle this, because a value may be null or dynamic.
   */
  private record Invocation(
      String name, ValueType type, List<Overload> overloads, List<Term> operands)
      implements Term.Step {
    @Override
    public @Nullable Object run(Frame frame) {
      frame.fuel.burn(1);
      @Nullable Object[] values = new Object[operands.size()];
      for (int index = 0; index < values.length; index++) {
        values[index] = operands.get(index).step().run(frame);
      }
      Arguments arguments = new Arguments(values, frame);
      for (Overload overload : overloads) {
        if (overload.takes(arguments)) {
          return apply(overload, arguments);
        }
      }
      throw new ExpressionFailure(
          display(name)
              + " does not apply to "
              + Arrays.stream(values).map(Kind::describe).collect(joining(" and ")));
    }

    private @Nullable Object apply(Overload overload, Arguments arguments) {
      try {
        Object result = overload.body().apply(arguments);
        return overload.typing() instanceof Overload.Fixed ? result : Types.widen(type, result);
      } catch (ArithmeticException | DateTimeException overflow) {
        throw new ExpressionFailure("the result of " + display(name) + " is out of range");
      }
    }
  }
}
