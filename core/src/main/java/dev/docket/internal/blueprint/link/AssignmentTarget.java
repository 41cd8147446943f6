package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import org.jspecify.annotations.Nullable;

/**
 * The field, input or key that receives an expression's value.
 *
 * @param subject its name in a message
 * @param type null if it takes any type, or its own declaration is invalid
 */
public record AssignmentTarget(String subject, @Nullable FieldType type, boolean required) {
  /** A member of an event, an output or an effect's payload. */
  public static final AssignmentTarget JSON = new AssignmentTarget("JSON", null, false);

  static AssignmentTarget ofKey(String key, FieldType type) {
    return new AssignmentTarget("'" + key + "'", type, true);
  }

  static AssignmentTarget of(FieldSymbol field) {
    return new AssignmentTarget("The " + field.declared(), field.type(), field.isRequired());
  }
}
