package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Freeze;
import org.jspecify.annotations.Nullable;

/** How a deployment gives existing instances their values for one field of the next program. */
public sealed interface FieldMigration {
  Field field();

  /** The field as the program in force has it, if it does. */
  @Nullable Field was();

  /** By its {@code migrate}, compiled against the program in force. */
  record Evaluated(Field field, @Nullable Field was, Expression expression)
      implements FieldMigration {}

  /** From the value that it has, which was computed, is of another type or is a renamed choice. */
  record Converted(Field field, Field was) implements FieldMigration {}

  /**
   * By freezing the value that it has or, if it is new, the one that the next program computes.
   *
   * @param revived a rollback brought the field back, with the values that were frozen then
   */
  record Frozen(Field field, @Nullable Field was, Freeze freeze, boolean revived)
      implements FieldMigration {}
}
