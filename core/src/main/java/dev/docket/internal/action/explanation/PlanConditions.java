package dev.docket.internal.action.explanation;

import dev.docket.decision.Stage;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Policy;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the policies, rules and invariants of a plan, each once, with whether it passed. */
final class PlanConditions {
  private record CheckKey(Stage stage, String token) {}

  private final DisclosureFilter disclosure;
  private final TracedDecision traced;
  private final List<ActionDeclaration> actions;
  private final Map<CheckKey, Boolean> verdicts = new HashMap<>();

  PlanConditions(DisclosureFilter disclosure, List<PlanStep> steps) {
    this.disclosure = disclosure;
    this.traced = disclosure.traced();
    Map<String, ActionDeclaration> byName = new LinkedHashMap<>();
    steps.forEach(step -> byName.put(step.action().name(), step.action()));
    this.actions = List.copyOf(byName.values());
    for (Trace.CheckResult check : disclosure.checks()) {
      verdicts.merge(
          new CheckKey(check.stage(), check.token()), check.passed(), Boolean::logicalAnd);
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
      Stream<Entity> written = DeclaredWrites.withRollupsAbove(traced.program(), entity).stream();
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
    return policy instanceof Policy.External external
        ? condition(
            Stage.POLICIES,
            external.token(),
            disclosure.text(action, Stage.POLICIES, external.binding()))
        : condition(action, Stage.POLICIES, ((Policy.Inline) policy).check());
  }

  private Plan.Condition condition(ActionDeclaration action, Stage stage, Check check) {
    return condition(
        stage, check.token(), disclosure.text(action, stage, check.condition().source()));
  }

  private Plan.Condition condition(Stage stage, String token, String expression) {
    return new Plan.Condition(token, expression, verdicts.get(new CheckKey(stage, token)));
  }
}
