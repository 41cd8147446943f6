package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.effect.EffectStatus;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.action.record.EffectSource;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Json;
import dev.docket.port.ResultFilter;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the requests that an effect makes: its {@code send}, and its returns. */
record EffectCalls(EffectPrograms programs) {
  /** Selects the parts of an adapter's result that {@code onSuccess} reads. */
  ResultFilter resultFilter(EffectEvent.Planned plan) {
    return ResultFilter.of(
        plan.onSuccess()
            ? ReturnScope.paths(requireNonNull(declaration(plan).onSuccess())).toList()
            : List.of());
  }

  /**
   * The request of the effect's pending return, or else of its {@code send}, to be executed as the
   * system. Refuses if an expression fails, or the request is not valid.
   */
  PreparedRequest request(EffectEnvelope envelope, EffectState state) {
    Decision.EvaluatedCall call =
        state.returnIs(ReturnStatus.PENDING)
            ? evaluateReturn(envelope, state)
            : requireNonNull(envelope.planned().send());
    ActionCommand command =
        new Renames(programs.of(state.plan().generation()), programs.current())
            .command(call.action(), call.id(), call.payload());
    return PreparedRequest.of(
        Actor.system(envelope.tenant()),
        ActionRequest.of(command)
            .withSource(EffectSource.of(envelope.planned().effectId()))
            .withLineage(
                new ActionRequest.Lineage(
                    envelope.correlationId(), envelope.recordId(), envelope.traceparent())));
  }

  private Decision.EvaluatedCall evaluateReturn(EffectEnvelope envelope, EffectState state) {
    EffectDeclaration declared = declaration(state.plan());
    ObjectNode scope = requireNonNull(envelope.planned().scope());
    if (state.status() == EffectStatus.DELIVERED) {
      JsonNode result = requireNonNullElse(state.progress().result(), Json.NODES.nullNode());
      return ReturnScope.evaluate(requireNonNull(declared.onSuccess()), scope, "result", result);
    }
    JsonNode failure = Json.tree(requireNonNull(state.progress().failure()));
    return ReturnScope.evaluate(requireNonNull(declared.onFailure()), scope, "failure", failure);
  }

  EffectDeclaration declaration(EffectEvent.Planned plan) {
    return programs.action(plan.generation(), plan.action()).effect(plan.name());
  }
}
