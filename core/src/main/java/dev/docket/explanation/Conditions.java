package dev.docket.explanation;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Check;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Policy;
import dev.docket.decision.Stage;
import dev.docket.decision.Trace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the policies, rules and invariants of a plan, each once, with whether it passed. */
final class Conditions {
  private record Ran(Stage stage, String token) {}

  private final Disclosure disclosure;
  private final TracedDecision traced;
  private final List<ActionDeclaration> actions;
  private final Map<Ran, Boolean> verdicts = new HashMap<>();

  Conditions(Disclosure disclosure, List<Step> steps) {
    this.disclosure = disclosure;
    this.traced = disclosure.traced();
    Map<String, ActionDeclaration> byName = new LinkedHashMap<>();
    steps.forEach(step -> byName.put(step.action().name(), step.action()));
    this.actions = List.copyOf(byName.values());
    for (Trace.Finding finding : disclosure.findings()) {
      verdicts.merge(
          new Ran(finding.stage(), finding.token()), finding.passed(), Boolean::logicalAnd);
    }
  }

  List<Plan.Condition> policies() {
    return declared(action -> action.policies().stream().map(policy -> condition(action, policy)));
  }

  List<Plan.Condition> rules() {
    return declared(
        action ->
            Stream.concat(
                action.guards().stream().map(guard -> condition(action, Stage.GUARDS, guard)),
                action.rules().stream().map(rule -> condition(action, Stage.RULES, rule))));
  }

  /** A condition that two actions share is listed once, as the first action declares it. */
  private List<Plan.Condition> declared(Function<ActionDeclaration, Stream<Plan.Condition>> of) {
    Map<String, Plan.Condition> byToken = new LinkedHashMap<>();
    actions.stream().flatMap(of).forEach(each -> byToken.putIfAbsent(each.token(), each));
    return List.copyOf(byToken.values());
  }

  /** Lists the invariants of each written entity, and of each entity with a collection of it. */
  List<Plan.Condition> invariants() {
    Map<String, Entity> entities = new LinkedHashMap<>();
    for (ActionDeclaration action : actions) {
      Entity entity = traced.program().entity(action.entity());
      Stream<Entity> written = Footprint.withRollupsAbove(traced.program(), entity).stream();
      written.flatMap(this::withParents).forEach(each -> entities.put(each.name(), each));
    }
    return entities.values().stream()
        .flatMap(entity -> entity.invariants().stream())
        .map(check -> condition(Stage.INVARIANTS, check.token(), check.condition().source()))
        .toList();
  }

  private Stream<Entity> withParents(Entity member) {
    Stream<Entity> parents =
        traced.program().entities().values().stream()
            .filter(
                parent ->
                    parent.collections().values().stream()
                        .anyMatch(collection -> collection.of().equals(member.name())));
    return Stream.concat(Stream.of(member), parents);
  }

  private Plan.Condition condition(ActionDeclaration action, Policy policy) {
    return policy instanceof Policy.Bound bound
        ? condition(
            Stage.POLICIES, bound.token(), disclosure.text(action, Stage.POLICIES, bound.binding()))
        : condition(action, Stage.POLICIES, ((Policy.Written) policy).check());
  }

  private Plan.Condition condition(ActionDeclaration action, Stage stage, Check check) {
    return condition(
        stage, check.token(), disclosure.text(action, stage, check.condition().source()));
  }

  private Plan.Condition condition(Stage stage, String token, String expression) {
    return new Plan.Condition(token, expression, verdicts.get(new Ran(stage, token)));
  }
}
