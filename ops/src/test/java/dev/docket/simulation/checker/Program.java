package dev.docket.simulation.checker;

/**
 * What a deployment fills in of {@code pools.yaml}.
 *
 * @param key the deployment's idempotency key
 * @param bonus a new one runs the migration
 */
public record Program(String key, int limit, boolean capped, int bonus) {}
