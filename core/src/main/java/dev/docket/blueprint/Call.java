package dev.docket.blueprint;

import dev.docket.expression.Expression;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command that a program spells out: in {@code then}, {@code send}, {@code onSuccess} or {@code
 * onFailure}. The action's name is the full one.
 *
 * @param inputTypes those of the action that is called
 */
public record Call(
    String token,
    String action,
    @Nullable Expression id,
    Map<String, Expression> payload,
    Map<String, FieldType> inputTypes) {}
