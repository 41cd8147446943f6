package dev.docket.port;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One attempt at one effect.
 *
 * @param effectId the idempotency key: the same on every attempt, and no other effect's
 * @param action the full name of the action that planned it, on the instance {@code instanceId}
 * @param recordId the record that planned it, which is its cause
 * @param actor the id of whoever sent that record's request
 * @param attempt counts from 1
 * @param completed the parts that earlier attempts said were done
 * @param resultFilter what will be kept of the result, for an adapter that would read no more
 * @param html the effect's template, rendered with its payload, if it names one
 * @param files reads the files in the payload, and stores those of the result
 * @param traceparent the W3C header to pass on, if the effect is in a trace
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
    Duration timeout,
    List<String> completed,
    ResultFilter resultFilter,
    @Nullable String html,
    DeliveryFiles files,
    @Nullable String traceparent) {
  /** With no template, no part done, and all of the result wanted. */
  public Delivery(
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
    this(
        effectId,
        tenant,
        name,
        action,
        instanceId,
        recordId,
        correlationId,
        actor,
        plannedAt,
        target,
        payload,
        attempt,
        timeout,
        List.of(),
        ResultFilter.ALL,
        null,
        DeliveryFiles.NONE,
        null);
  }

  /** A payload's member, if it is text. */
  public Optional<String> text(String key) {
    return payload.path(key).stringValueOpt();
  }
}
