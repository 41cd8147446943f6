package dev.docket.internal.effect;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.log.StoredAs;
import dev.docket.port.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An event on one effect's stream. */
public sealed interface EffectEvent {
  Set<Class<?>> TYPES =
      Set.of(
          Planned.class,
          Leased.class,
          Interrupted.class,
          Delivered.class,
          Deferred.class,
          Failed.class,
          Cancelled.class,
          Retried.class,
          Returned.class,
          Erased.class);

  /**
   * The effect was planned. Its payload is in the journal of the record that the metadata names.
   *
   * @param generation of the program that declares it, as {@code name} in {@code action}
   * @param entity and {@code id}: the instance that the action was taken on
   * @param attempts how many attempts may fail before the effect does
   * @param watched whether it has a {@code while}
   */
  @StoredAs("effect.planned")
  record Planned(
      long generation,
      String action,
      String name,
      int entity,
      String id,
      String adapter,
      @Nullable String target,
      Instant notBefore,
      int attempts,
      boolean watched,
      boolean onSuccess,
      boolean onFailure,
      EffectChain descent)
      implements EffectEvent {}

  /** An attempt begins, and no other may before {@code until}. */
  @StoredAs("effect.leased")
  record Leased(Instant at, Instant until) implements EffectEvent {}

  /** The attempt's node is known to be gone, so the next need not wait for its lease to end. */
  @StoredAs("effect.interrupted")
  record Interrupted(Instant at) implements EffectEvent {}

  /**
   * The attempt succeeded.
   *
   * @param result the parts that its {@code onSuccess} reads, if it has one
   * @param sent the record of the action that it sent
   * @param unreadable why {@code onSuccess} cannot have the result that it needs
   */
  @StoredAs("effect.delivered")
  record Delivered(
      Instant at,
      @Nullable JsonNode result,
      @Nullable String sent,
      Outcome.@Nullable Failure unreadable)
      implements EffectEvent {}

  /**
   * The attempt failed, and another will follow.
   *
   * @param completed the adapter's names for parts that are done
   */
  @StoredAs("effect.deferred")
  record Deferred(
      Instant at,
      Outcome.Failure failure,
      Instant retryAt,
      @Nullable String sent,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> completed)
      implements EffectEvent {}

  /**
   * The effect has failed, and only an operator can have it tried again.
   *
   * @param returns whether {@code onFailure} is now due
   */
  @StoredAs("effect.failed")
  record Failed(
      Instant at,
      Outcome.Failure failure,
      boolean returns,
      @Nullable String sent,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> completed)
      implements EffectEvent {}

  /**
   * Nothing more is delivered or returned, ever.
   *
   * @param by the operator, or null if its {@code while} stopped holding
   */
  @StoredAs("effect.cancelled")
  record Cancelled(Instant at, @Nullable String by) implements EffectEvent {}

  /** An operator had the delivery tried again or, if that gave a result, the return. */
  @StoredAs("effect.retried")
  record Retried(Instant at, String by) implements EffectEvent {}

  /**
   * Its return was decided.
   *
   * @param sent the return's record; null if its expressions came to no request
   * @param failure null if it was committed
   * @param retryAt set if a fault, and not a check, kept it from committing
   */
  @StoredAs("effect.returned")
  record Returned(
      Instant at,
      @Nullable String sent,
      Outcome.@Nullable Failure failure,
      @Nullable Instant retryAt)
      implements EffectEvent {}

  /**
   * An erasure took values from its plan or its outcomes, so nothing more is delivered or returned.
   */
  @StoredAs("effect.erased")
  record Erased(Instant at, String record) implements EffectEvent {}
}
