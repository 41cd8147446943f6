package dev.docket.blueprint;

import org.jspecify.annotations.Nullable;

/** One member of an action's payload, or of a row in a list. */
public record Input(
    String name,
    String token,
    FieldType type,
    Presentation presentation,
    boolean required,
    @Nullable Object defaultValue) {}
