package dev.docket.internal.remote;

import dev.docket.identity.Actor;
import java.net.http.HttpRequest.BodyPublisher;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A request in HTTP's terms.
 *
 * @param target the path and query, under the server's URL
 * @param idempotent whether it does no more when it arrives twice than once
 * @param replayable whether its body can still be sent from the start
 * @param key the idempotency key, which a caller needs if the outcome stays unknown
 */
record HttpCall(
    Actor actor,
    String method,
    String target,
    Map<String, String> headers,
    BodyPublisher body,
    boolean idempotent,
    BooleanSupplier replayable,
    @Nullable String key) {}
