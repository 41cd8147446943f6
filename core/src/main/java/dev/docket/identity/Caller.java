package dev.docket.identity;

import java.time.Instant;

/** An actor, and when its proof runs out. A connection must not outlive that. */
public record Caller(Actor actor, Instant expiresAt) {}
