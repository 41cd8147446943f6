package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
    return type instanceof ValueType.StructType || type == ValueType.Scalar.DYNAMIC;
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
    Set<String> own = new LinkedHashSet<>(part.paths());
    part.operands().forEach(operand -> own.removeAll(operand.paths()));
    return Stream.concat(own.stream(), part.operands().stream().flatMap(PersonalPaths::unrevealed));
  }
}
