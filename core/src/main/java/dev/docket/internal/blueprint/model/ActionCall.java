package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call from one action to another, declared under {@code then}, {@code send}, {@code onSuccess}
 * or {@code onFailure}. It names the called action in full.
 *
 * @param inputTypes those of the action that is called
 */
public record ActionCall(
    String token,
    String action,
    @Nullable Expression id,
    Map<String, Expression> payload,
    Map<String, FieldType> inputTypes) {}
