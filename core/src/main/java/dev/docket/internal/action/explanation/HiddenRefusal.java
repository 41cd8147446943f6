package dev.docket.internal.action.explanation;

import dev.docket.blueprint.UniqueKey;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Tells whether a refusal depends on stored values that its caller cannot read. */
public final class HiddenRefusal {
  private final TaintAnalysis taint;
  private final EffectiveBlueprint program;
  private final HiddenValues values;
  private final Trace.CheckResult failure;

  private HiddenRefusal(TaintAnalysis taint, Trace.CheckResult failure) {
    this.taint = taint;
    this.program = taint.program();
    this.values = taint.values();
    this.failure = failure;
  }

  /** A refusal because an id that the caller sent names no instance does not count. */
  public static boolean dependsOnHiddenValues(Trace trace, Problem error, TaintAnalysis taint) {
    return trace.failure().filter(found -> new HiddenRefusal(taint, found).test(error)).isPresent();
  }

  private boolean test(Problem error) {
    Trace.Command command = failure.command();
    ActionDeclaration action = program.actions().get(command.action());
    InstanceKey instance = failure.instance();
    if (command.call() != null && taint.hidesInput(command.call())) {
      return true;
    }
    if (action == null || instance == null) {
      return error.is(ErrorCode.BUDGET_EXCEEDED) && taint.hidesWrites();
    }
    Entity entity = program.entity(instance.entity());
    String id = taint.identify(instance);
    return switch (failure.stage()) {
      case ACTION, ROLES, PAYLOAD, TARGET, REFERENCES -> false;
      case IF_VERSION -> values.hides(entity, id, HiddenValues.VERSION);
      case BUDGET -> taint.hidesWrites() || taint.hidesChecks(action);
      case INVARIANTS ->
          failure.paths().stream()
              .map(path -> List.of(path.split("\\.", -1)))
              .filter(steps -> steps.get(0).equals("self"))
              .anyMatch(steps -> values.hides(entity, id, steps.subList(1, steps.size())));
      default ->
          failure.paths().isEmpty()
              ? hidesBuiltIn(error, entity, id)
              : new CommandScope(program, values, action, id, sent(command), false)
                  .hidesAny(failure.paths());
    };
  }

  /**
   * Handles checks that have no expression. An external policy reads the whole instance. A unique
   * key or a delete depends on all other instances.
   */
  private boolean hidesBuiltIn(Problem error, Entity entity, String id) {
    return switch (failure.stage()) {
      case POLICIES ->
          entity.fieldsAsAuthored().stream()
              .anyMatch(field -> values.hides(entity, id, field.name()));
      case UNIQUENESS ->
          failure.token().equals(entity.name())
              ? values.hides(entity, null, HiddenValues.VERSION)
              : program.entities().values().stream().anyMatch(this::hidesKey);
      case WRITES ->
          error.is(ErrorCode.STILL_REFERENCED)
              ? program.entities().values().stream().anyMatch(this::hidesReferrers)
              : taint.hides(failure.token()) || hidesComputed(error, entity, id);
      default -> taint.hides(failure.token());
    };
  }

  private boolean hidesKey(Entity owner) {
    return owner.uniqueKeys().stream()
        .filter(key -> key.token().equals(failure.token()))
        .map(UniqueKey::fields)
        .flatMap(List::stream)
        .anyMatch(name -> values.hides(owner, null, name));
  }

  private boolean hidesReferrers(Entity owner) {
    return field(owner).filter(ref -> values.hides(owner, null, ref.name())).isPresent();
  }

  /**
   * A computed field of another entity counts as hidden, since the caller cannot know which
   * instance it belongs to.
   */
  private boolean hidesComputed(Problem error, Entity entity, String id) {
    return error.is(ErrorCode.EXPRESSION_FAILED)
        && field(entity).map(field -> values.hides(entity, id, field.name())).orElse(true);
  }

  private Optional<Field> field(Entity owner) {
    return owner.slots().stream().filter(field -> field.token().equals(failure.token())).findAny();
  }

  private JsonNode sent(Trace.Command command) {
    return command.call() == null
        ? taint.submission().commands().get(command.index()).payload()
        : Json.object();
  }
}
