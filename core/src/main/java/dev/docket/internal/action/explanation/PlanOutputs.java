package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Stage;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.value.Values;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lists a plan's evidence, events and effects. They come from the decision where their unit would
 * commit. They come from the declarations where it would not, or where they depend on hidden
 * values.
 */
record PlanOutputs(DisclosureFilter disclosure, List<PlanStep> steps) {

  List<Plan.Evidence> evidence() {
    return steps.stream()
        .flatMap(
            step ->
                step.action().evidence().values().stream()
                    .map(declared -> evidence(step, declared)))
        .distinct()
        .toList();
  }

  List<Plan.Event> events() {
    Stream<Plan.Event> decided =
        disclosure.traced().decision().events().stream().flatMap(this::decided);
    Stream<Plan.Event> declared = steps.stream().flatMap(this::undecidedEvents);
    return Stream.concat(decided, declared).toList();
  }

  List<Plan.Effect> effects() {
    Stream<Plan.Effect> decided =
        disclosure.traced().decision().effects().stream()
            .filter(effect -> !disclosure.hides(effect.token()))
            .map(this::decided);
    Stream<Plan.Effect> declared =
        steps.stream()
            .flatMap(
                step ->
                    step.action().effects().stream()
                        .filter(effect -> isUndecided(step, effect.token()))
                        .map(effect -> declared(step, effect)));
    return Stream.concat(decided, declared).toList();
  }

  private Stream<Plan.Event> undecidedEvents(PlanStep step) {
    return step.action().emit().stream()
        .filter(emit -> isUndecided(step, emit.token()))
        .map(emit -> new Plan.Event(emit.name(), step.action().name(), null, false));
  }

  private Stream<Plan.Event> decided(Decision.EmittedEvent event) {
    return requireNonNull(disclosure.traced().program().actions().get(event.action()))
        .emit()
        .stream()
        .filter(emit -> emit.name().equals(event.name()) && !disclosure.hides(emit.token()))
        .map(
            emit ->
                new Plan.Event(
                    event.name(),
                    event.action(),
                    Values.ofNullable(disclosure.payload(event, emit.token())),
                    true));
  }

  private Plan.Evidence evidence(PlanStep step, ActionDeclaration.Evidence declared) {
    Submission.Command sent = disclosure.traced().sent(step.command());
    return new Plan.Evidence(
        step.index(),
        declared.name(),
        declared.token(),
        declared.when() == null
            ? null
            : disclosure.text(step.action(), Stage.EVIDENCE, declared.when().source()),
        declared.mediaTypes(),
        declared.maxBytes(),
        step.command().parent() == null && sent.evidence().containsKey(declared.name()));
  }

  private Plan.Effect decided(Decision.PlannedEffect effect) {
    return new Plan.Effect(
        effect.command(),
        effect.name(),
        effect.token(),
        effect.adapter(),
        effect.target(),
        Values.ofNullable(disclosure.forAuditor(effect.payload())),
        disclosure.forAuditor(effect.notBefore()),
        true);
  }

  private static Plan.Effect declared(PlanStep step, EffectDeclaration effect) {
    return new Plan.Effect(
        step.index(),
        effect.name(),
        effect.token(),
        effect.adapter(),
        effect.target(),
        null,
        null,
        false);
  }

  private boolean isUndecided(PlanStep step, String token) {
    return !step.committed() || disclosure.hides(token);
  }
}
