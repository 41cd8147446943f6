package dev.docket.internal.projection.personal;

import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.personal.RecordFlow.Part;
import java.util.Collections;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A seed holds whole rows. This tells whether its decision can do without some of their values. */
final class UnusedValues {
  private UnusedValues() {}

  /**
   * Whether no expression read the lost values, and the redacted seed gives the same checks and
   * outcome. The second finds what unique keys and computed fields needed.
   */
  static boolean decideAlikeWithout(Part part, Set<Trace.Selection> lost, JsonNode redactedSeed) {
    MarkHistory.Marked marked = part.instances().marked;
    LoggedAttempt logged = part.logged();
    Attempt attempt = logged.attempt();
    var was = new Trace();
    if (attempt.seed().erased()
        || attempt.seed().reads().members().stream().anyMatch(read -> isPersonal(marked, read))
        || logged.retrace(marked.program, was).isEmpty()
        || !Collections.disjoint(was.selected(), lost)) {
      return false;
    }
    var redacted =
        new Attempt(
            Json.MAPPER.treeToValue(redactedSeed, ActionSeed.class),
            attempt.journal(),
            attempt.seedPosition(),
            attempt.journalPosition());
    var is = new Trace();
    return new LoggedAttempt(logged.recordId(), redacted, logged.changes())
            .retrace(marked.program, is)
            .isPresent()
        && is.checks().equals(was.checks());
  }

  /** Whether personal values chose the members or their order. */
  private static boolean isPersonal(MarkHistory.Marked marked, RecordedReads.MembersRead read) {
    Entity entity = marked.program.codec(read.entity()).orElseThrow().entity();
    return entity.orders().stream()
        .filter(order -> order.token().equals(read.order()))
        .flatMap(order -> order.fields().stream())
        .anyMatch(name -> !marked.subjects(entity, entity.field(name)).isEmpty());
  }
}
