package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A value that each instance has.
 *
 * @param slot its index among the entity's fields
 * @param computation present if Docket keeps the value, which is then never in the log
 * @param restate whether a deployment may change its computed value on existing instances
 * @param migrate the source of its expression, which is compiled against the program in force
 * @param hidden made by the linker for its own use; no expression, projection or client names it
 */
public record Field(
    String name,
    String token,
    String facet,
    int slot,
    FieldType type,
    Presentation presentation,
    boolean required,
    boolean immutable,
    @Nullable Object defaultValue,
    @Nullable Expression initial,
    @Nullable Computation computation,
    @Nullable String renamedFrom,
    boolean restate,
    @Nullable String migrate,
    @Nullable Freeze freeze,
    boolean hidden) {

  public boolean isStored() {
    return computation == null;
  }

  public Field withType(FieldType other) {
    return new Field(
        name,
        token,
        facet,
        slot,
        other,
        presentation,
        required,
        immutable,
        defaultValue,
        initial,
        computation,
        renamedFrom,
        restate,
        migrate,
        freeze,
        hidden);
  }
}
