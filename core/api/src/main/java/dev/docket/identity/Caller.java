package dev.docket.identity;

import java.time.Instant;

/** An actor, and when its token expires. A long-lived connection must be closed by then. */
public record Caller(Actor actor, Instant expiresAt) {}
