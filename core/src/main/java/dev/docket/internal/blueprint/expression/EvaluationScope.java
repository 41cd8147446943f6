package dev.docket.internal.blueprint.expression;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Supplies the variables, the step budget and the language version for an evaluation. */
public interface EvaluationScope {
  /** The value of a name such as {@code self} or {@code now}, or null where it has none. */
  @Nullable Object variable(String name);

  /** Shared by all the expressions of one request. */
  StepBudget budget();

  /** The version whose rules apply. It is the latest, except when an old record is replayed. */
  default LanguageVersion language() {
    return LanguageVersion.LATEST;
  }

  /** Serves {@code next('name')}, which the linker allows only where a scope offers it. */
  default long next(String sequence) {
    throw new ExpressionFailure("next() is not available here");
  }

  /** The answer of a function's adapter, fitted to its type. Only a decision's scope has one. */
  default @Nullable Object answer(DeclaredFunction function, Map<String, Object> arguments) {
    throw new ExpressionFailure("Java is not available here");
  }
}
