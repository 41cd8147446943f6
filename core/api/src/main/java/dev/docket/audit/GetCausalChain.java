package dev.docket.audit;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What led to a record, and what followed from it. */
public record GetCausalChain(Actor actor, String recordId) implements Query<GetCausalChain.Chain> {
  /** The most records that a chain has in each direction. */
  public static final int MAX_RECORDS = 100;

  /** The most steps, and the most effects, that are listed for one record. */
  public static final int MAX_STEPS = 200;

  /**
   * The records from the first cause to the last consequence. Each follows the one that its {@code
   * causationId} names.
   *
   * @param complete false if a limit left records, steps or effects out
   */
  public record Chain(String recordId, List<Link> links, boolean complete) {}

  /**
   * One record of a chain.
   *
   * @param depth 0 for the record asked about, below 0 for causes, and above 0 for consequences
   * @param claimed a causation id between it and the record asked about was a caller's word. Docket
   *     vouches only for those of the requests that effects send
   */
  public record Link(
      int depth, boolean claimed, RecordSummary record, List<Step> steps, List<Planned> effects) {}

  /**
   * A command that the record began, in the order that they ran.
   *
   * @param parent the index of the step whose {@code then} made it
   */
  public record Step(String action, @Nullable String id, @Nullable Integer parent) {}

  /**
   * An effect that the record planned. A record that it returned with has its id in {@code source}.
   */
  public record Planned(String effectId, String name, String action, String id) {}
}
