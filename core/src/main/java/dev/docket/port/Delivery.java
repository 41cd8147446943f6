package dev.docket.port;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * One attempt at one effect.
 *
 * @param effectId the idempotency key: the same on every attempt, and no other effect's
 * @param action the full name of the action that planned it, on the instance {@code instanceId}
 * @param recordId the record that planned it, which is its cause
 * @param actor the id of whoever sent that record's request
 * @param attempt counts from 1
 */
public record Delivery(
    String effectId,
    String tenant,
    String name,
    String action,
    String instanceId,
    String recordId,
    String correlationId,
    String actor,
    Instant plannedAt,
    Target target,
    ObjectNode payload,
    int attempt,
    Duration timeout) {
  /** A payload's member, if it is text. */
  public Optional<String> text(String key) {
    return payload.path(key).stringValueOpt();
  }
}
