package dev.docket.blueprint;

import dev.docket.expression.Expression;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Work that follows an action's commit.
 *
 * @param adapter {@code name@version}
 * @param holdsWhile the program's {@code while}, over the instance's own fields
 */
public record EffectDeclaration(
    String name,
    String token,
    String adapter,
    @Nullable String target,
    @Nullable Expression when,
    Map<String, Expression> payload,
    @Nullable Duration delay,
    @Nullable Expression at,
    @Nullable Expression holdsWhile,
    int attempts,
    @Nullable Call send,
    @Nullable Call onSuccess,
    @Nullable Call onFailure) {}
