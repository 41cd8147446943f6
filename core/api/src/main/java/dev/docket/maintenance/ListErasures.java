package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.List;

/**
 * Lists every tenant's erasures, so that they can be repeated on a restored backup. It reads the
 * whole log.
 */
public record ListErasures(Actor actor) implements Query<ListErasures.Answer> {
  /**
   * The erasures, oldest first. It holds no personal value.
   *
   * @param personal the tokens of the fields and inputs that the program marks
   * @param removedTenants those that were removed for good, whose erasures are no longer listed
   */
  public record Answer(
      List<String> personal, List<Erasure> erasures, List<String> removedTenants) {}

  /** An {@code erase} that committed, with its entity under today's name. */
  public record Erasure(String tenant, String entity, String id, String recordId, Instant at) {}
}
