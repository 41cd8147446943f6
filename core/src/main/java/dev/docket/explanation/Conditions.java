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
import java.util.stream.Stream;

/** The policies, rules and invariants of a plan, each once, with how it fared. */
final class Conditions {
  private record Ran(Stage stage, String token) {}

  private final TracedDecision traced;
  private final List<ActionDeclaration> actions;
  private final Map<Ran, Boolean> verdicts = new HashMap<>();

  Conditions(TracedDecision traced, List<Step> steps) {
    this.traced = traced;
    Map<String, ActionDeclaration> byName = new LinkedHashMap<>();
    steps.forEach(step -> byName.put(step.action().name(), step.action()));
    this.actions = List.copyOf(byName.values());
    for (Trace.Finding finding : traced.trace().findings()) {
      verdicts.merge(
          new Ran(finding.stage(), finding.token()), finding.passed(), Boolean::logicalAnd);
    }
  }

  List<Plan.Condition> policies() {
    return actions.stream()
        .flatMap(action -> action.policies().stream())
        .map(this::condition)
        .distinct()
        .toList();
  }

  List<Plan.Condition> rules() {
    return actions.stream()
        .flatMap(
            action ->
                Stream.concat(
                    conditions(Stage.GUARDS, action.guards()),
                    conditions(Stage.RULES, action.rules())))
        .distinct()
        .toList();
  }

  /** Those of each entity written, and of each that has its instances as members. */
  List<Plan.Condition> invariants() {
    Map<String, Entity> entities = new LinkedHashMap<>();
    for (ActionDeclaration action : actions) {
      Entity entity = traced.program().entity(action.entity());
      Stream<Entity> written = Footprint.withRollupsAbove(traced.program(), entity).stream();
      written.flatMap(this::withParents).forEach(each -> entities.put(each.name(), each));
    }
    return entities.values().stream()
        .flatMap(entity -> conditions(Stage.INVARIANTS, entity.invariants()))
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

  private Plan.Condition condition(Policy policy) {
    if (policy instanceof Policy.Bound bound) {
      return condition(Stage.POLICIES, bound.token(), bound.binding());
    }
    Check check = ((Policy.Written) policy).check();
    return condition(Stage.POLICIES, check.token(), check.condition().source());
  }

  private Stream<Plan.Condition> conditions(Stage stage, List<Check> checks) {
    return checks.stream()
        .map(check -> condition(stage, check.token(), check.condition().source()));
  }

  private Plan.Condition condition(Stage stage, String token, String expression) {
    return new Plan.Condition(token, expression, verdicts.get(new Ran(stage, token)));
  }
}
