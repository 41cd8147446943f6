package dev.docket.internal.blueprint.expression;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A type-checked expression, safe to share between threads. Evaluation throws {@link
 * ExpressionFailure} or {@link StepBudget.Exhausted}; whatever else a scope or a struct throws
 * passes through unchanged, even from under {@code ||} or {@code exists}.
 */
public interface Expression {
  /** The text as its author wrote it. */
  String source();

  ValueType type();

  /** The dotted paths that it reads, each starting at a variable: {@code self.owner.name}. */
  Set<String> paths();

  /** Each path that starts at the variable, as its steps after the variable, in sorted order. */
  default List<List<String>> pathsFrom(String variable) {
    return paths().stream()
        .filter(path -> path.startsWith(variable + "."))
        .sorted()
        .map(path -> List.of(path.substring(variable.length() + 1).split("\\.", -1)))
        .toList();
  }

  /**
   * The program's functions that it calls, itself or through others, in the order of the source.
   */
  List<DeclaredFunction> functions();

  /** The functions among those that an adapter answers. */
  default List<DeclaredFunction> boundFunctions() {
    return functions().stream().filter(function -> function.binding() != null).toList();
  }

  /** A scalar, a {@link Struct}, a list or a map of such, or null. */
  @Nullable Object evaluate(EvaluationScope scope);

  /**
   * Evaluates exactly as {@link #evaluate} does, with the same reads and cost. It also passes the
   * observer the source text and value of each path, call and compared operand, even if the whole
   * expression then fails.
   */
  @Nullable Object evaluate(EvaluationScope scope, BiConsumer<String, @Nullable Object> observer);
}
