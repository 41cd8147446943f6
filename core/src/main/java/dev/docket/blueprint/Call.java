package dev.docket.blueprint;

import dev.docket.expression.Expression;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call from one action to another, declared under {@code then}, {@code send}, {@code onSuccess}
 * or {@code onFailure}. It names the called action in full.
 *
 * @param inputTypes those of the action that is called
 */
public record Call(
    String token,
    String action,
    @Nullable Expression id,
    Map<String, Expression> payload,
    Map<String, FieldType> inputTypes) {}
