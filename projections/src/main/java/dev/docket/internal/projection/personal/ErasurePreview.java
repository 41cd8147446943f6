package dev.docket.internal.projection.personal;

import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.execution.DryRunner.PlannedErasures;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.ErasedEffects;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells a plan which effects its erasures would cancel, by asking the redactor that they would use.
 */
public record ErasurePreview(
    ReadStore store, ProgramCache programs, AsyncReadModelRunner asyncModels, RecordIndex index) {
  public Plan addTo(Plan plan, PlannedErasures erasures) {
    ErasedEffects cancelled =
        asyncModels.read(
            index,
            (snapshot, version) ->
                find(plan, erasures, snapshot, new RecordMentions(snapshot.sql(), version)));
    return plan.withCancelledEffects(
        cancelled.shownTo(erasures.seed().actor()),
        cancelled.appendTo(plan.explanation().summary(), "would cancel"));
  }

  private ErasedEffects find(
      Plan plan, PlannedErasures erasures, ReadSnapshot snapshot, RecordMentions mentions) {
    String tenant = erasures.seed().actor().tenant();
    LogReader log = snapshot.log().of(tenant);
    Program planner = programs.generation(log, erasures.seed().generation());
    long next = snapshot.position() + 1;
    var unsaved =
        new LoggedAttempt(
            "", new Attempt(erasures.seed(), erasures.journal(), next, next + 1), List.of());
    Set<String> ids = new HashSet<>();
    for (InstanceKey subject : erasures.subjects()) {
      var redactor =
          new Redactor(
              log,
              generation -> programs.generation(log, generation),
              snapshot.program(),
              InstanceReadModel.state(snapshot, tenant),
              mentions,
              new InstanceStream(
                  tenant,
                  planner.codec(planner.blueprint().entity(subject.entity())).id(),
                  subject.id()));
      redactor.forEach(redaction -> ids.addAll(redaction.effects()));
      ids.addAll(redactor.effectsOf(unsaved));
    }
    var cancelled = new ErasedEffects();
    ids.forEach(id -> cancelled.add(log, tenant, id, next));
    for (Decision.PlannedEffect own : erasures.journal().effects()) {
      if (ids.contains(own.effectId())
          && plan.effects().stream()
              .anyMatch(shown -> shown.reached() && shown.token().equals(own.token()))) {
        cancelled.addUnsaved(own.name());
      }
    }
    return cancelled;
  }
}
