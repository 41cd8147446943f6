package dev.docket.explanation;

import dev.docket.action.ActionResult;
import dev.docket.action.CancelledEffects;
import dev.docket.error.Problem;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a request would do, and whether it would be allowed now. Where a check refuses early, the
 * rest is still listed as the program declares it, with {@code reached} false or no {@code passed}.
 * So is a part that depends on values which the viewer cannot read. An id or a value that they may
 * not learn is left out, and so is all about an action whose role they lack.
 *
 * @param results as execution would give them, but for ids that Docket makes, which it makes anew
 * @param rules the guards, then the rules
 * @param cancelledEffects by its erasures; null if they would end none
 * @param invalidations the projections whose cached answers the writes would end
 */
public record Plan(
    boolean ok,
    @Nullable Problem error,
    String revision,
    Explanation explanation,
    List<ActionResult> results,
    List<Command> commands,
    List<Condition> policies,
    List<Condition> rules,
    List<Lock> locks,
    List<Snapshot> snapshots,
    List<Condition> invariants,
    List<Write> writes,
    List<Evidence> evidence,
    List<Event> events,
    List<Effect> effects,
    @Nullable List<CancelledEffects> cancelledEffects,
    List<String> invalidations) {

  /** The plan with what its erasures would cancel, and a summary that says so. */
  public Plan withCancelledEffects(@Nullable List<CancelledEffects> cancelled, String summary) {
    return new Plan(
        ok,
        error,
        revision,
        new Explanation(summary, explanation.checks(), explanation.changes()),
        results,
        commands,
        policies,
        rules,
        locks,
        snapshots,
        invariants,
        writes,
        evidence,
        events,
        effects,
        cancelled,
        invalidations);
  }

  /**
   * A command of the request, or one that follows from it.
   *
   * @param command the index of the request's command, here and below
   * @param via the token of the {@code then} step that makes it
   */
  public record Command(
      int command, String action, @Nullable String id, @Nullable String via, boolean reached) {}

  /**
   * A policy, guard, rule or invariant. A bound policy's expression is its binding.
   *
   * @param passed every time that it ran; null if it never did
   */
  public record Condition(String token, String expression, @Nullable Boolean passed) {}

  /**
   * Something that the request would touch.
   *
   * @param kind {@code instance}, {@code unique} or {@code sequence}
   * @param name of the entity, the unique key or the sequence
   * @param values of a unique key's fields
   */
  public record Lock(String kind, String name, @Nullable String id, @Nullable Values values) {}

  /** An instance whose present state the decision rests on. */
  public record Snapshot(String entity, @Nullable String id, @Nullable Long version) {}

  /**
   * The fields that a command may write.
   *
   * @param operation {@code create}, {@code update} or {@code delete}
   */
  public record Write(
      int command, String entity, @Nullable String id, String operation, List<String> fields) {}

  /** Evidence that a command takes, and must have if {@code when} holds or is left out. */
  public record Evidence(
      int command,
      String name,
      String token,
      @Nullable String when,
      List<String> mediaTypes,
      long maxBytes,
      boolean supplied) {}

  /** A domain event. One that is not reached is declared, and may depend on a {@code when}. */
  public record Event(String name, String action, @Nullable Values payload, boolean reached) {}

  /** Work that would follow the commit. */
  public record Effect(
      int command,
      String name,
      String token,
      String adapter,
      @Nullable String target,
      @Nullable Values payload,
      @Nullable Instant notBefore,
      boolean reached) {}
}
