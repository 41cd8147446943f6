package dev.docket.internal.blueprint.expression;

import org.jspecify.annotations.Nullable;

/** The type of a function's parameter or result, with its constraints. */
public interface DeclaredType {
  ValueType valueType();

  /**
   * Fits a value to the type, and charges for that. Throws {@link ExpressionFailure} with a message
   * that completes a sentence about the value, such as "must be a date".
   */
  @Nullable Object convert(@Nullable Object value, StepBudget budget);
}
