package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the paths of an expression that can carry a personal value into its result. */
public final class PersonalPaths {
  /** The function whose result is not personal, whatever its argument is. */
  public static final String REVEAL = "reveal";

  private PersonalPaths() {}

  /** The paths that the expression reads outside {@code reveal}, each as its steps. */
  public static List<List<String>> of(Expression expression) {
    return unrevealed((ExpressionTree) expression)
        .distinct()
        .map(path -> List.of(path.split("\\.", -1)))
        .toList();
  }

  public static boolean reveals(ExpressionTree part) {
    return isReveal(part) || part.operands().stream().anyMatch(PersonalPaths::reveals);
  }

  /** Whether the result can hold an input's row as a whole, and with it every member of the row. */
  public static boolean passesRows(Expression expression) {
    return holdsRows(expression.type());
  }

  private static boolean holdsRows(ValueType type) {
    if (type instanceof ValueType.ListType list) {
      return holdsRows(list.element());
    }
    if (type instanceof ValueType.MapType map) {
      return holdsRows(map.value());
    }
    return (type instanceof ValueType.StructType && !type.equals(FileValue.TYPE))
        || type == ValueType.Scalar.DYNAMIC;
  }

  private static boolean isReveal(ExpressionTree part) {
    return part.form() == ExpressionTree.Form.OTHER && REVEAL.equals(part.name());
  }

  private static Stream<String> unrevealed(ExpressionTree part) {
    if (isReveal(part)) {
      return Stream.empty();
    }
    if (!reveals(part)) {
      return part.paths().stream();
    }
    if (part.function() != null) {
      return Stream.concat(passedOn(part), Stream.of(body(part)))
          .flatMap(PersonalPaths::unrevealed);
    }
    Set<String> own = new LinkedHashSet<>(part.paths());
    part.operands().forEach(operand -> own.removeAll(operand.paths()));
    return Stream.concat(own.stream(), part.operands().stream().flatMap(PersonalPaths::unrevealed));
  }

  /** The arguments of a call that the function's body uses outside {@code reveal}. */
  private static Stream<ExpressionTree> passedOn(ExpressionTree call) {
    List<DeclaredFunction.Parameter> parameters = requireNonNull(call.function()).parameters();
    Set<String> used = variables(body(call)).collect(Collectors.toSet());
    return IntStream.range(0, parameters.size())
        .filter(index -> used.contains(parameters.get(index).name()))
        .mapToObj(call.operands()::get);
  }

  /** The variables that a part names outside {@code reveal}. */
  private static Stream<String> variables(ExpressionTree part) {
    if (isReveal(part)) {
      return Stream.empty();
    }
    if (part.form() == ExpressionTree.Form.PATH || part.form() == ExpressionTree.Form.HAS) {
      return Stream.of(requireNonNull(part.name()).split("\\.", 2)[0]);
    }
    return (part.function() == null ? part.operands().stream() : passedOn(part))
        .flatMap(PersonalPaths::variables);
  }

  private static ExpressionTree body(ExpressionTree call) {
    return call.operands().get(call.operands().size() - 1);
  }
}
