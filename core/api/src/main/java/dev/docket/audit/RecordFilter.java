package dev.docket.audit;

import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which records to list. Each part that is given must hold.
 *
 * @param action that was sent, or that changed an instance through {@code then}
 * @param entity with {@code id}, an instance that the request named or changed
 * @param from the earliest time, included
 * @param to the latest time, excluded
 */
public record RecordFilter(
    @Nullable String actor,
    @Nullable String action,
    @Nullable String entity,
    @Nullable String id,
    @Nullable Status status,
    @Nullable String correlationId,
    @Nullable String causationId,
    @Nullable Instant from,
    @Nullable Instant to) {
  public static final RecordFilter ANY =
      new RecordFilter(null, null, null, null, null, null, null, null, null);

  public RecordFilter {
    if ((entity == null) != (id == null)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "entity and id name an instance together: give both or neither.");
    }
  }

  public RecordFilter by(String actor) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter taking(String action) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter on(String entity, String id) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter withStatus(Status status) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter correlatedBy(String correlationId) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter causedBy(String causationId) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }

  public RecordFilter between(@Nullable Instant from, @Nullable Instant to) {
    return new RecordFilter(
        actor, action, entity, id, status, correlationId, causationId, from, to);
  }
}
