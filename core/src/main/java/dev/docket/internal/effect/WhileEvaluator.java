package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.OwnFieldsScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.deployment.ValueConversion;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.writer.AggregateRepositories;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates {@code while} as the program that planned the effect wrote it, on the instance as it
 * now is. Fields are matched by id, so a rename makes no difference, and one that was dropped or
 * given a {@code migrate} keeps its last value.
 */
final class WhileEvaluator {
  private final EffectPrograms programs;
  private final Repository<Instance> instances;

  WhileEvaluator(EffectPrograms programs, AggregateRepositories aggregates) {
    this.programs = programs;
    this.instances = aggregates.cached(Instance.class);
  }

  /** Whether another program is now in force, under which the condition is false. */
  boolean failsSinceDeployment(String tenant, EffectEvent.Planned plan) {
    return plan.generation() != programs.current().generation() && !holdsNow(tenant, plan);
  }

  /** Evaluates the condition on the instance as it was before this unit of work. */
  boolean holdsNow(String tenant, EffectEvent.Planned plan) {
    return programs
        .current()
        .codec(plan.entity())
        .flatMap(codec -> programs.view().state(tenant).find(codec.entity(), plan.id()))
        .filter(row -> holds(tenant, EffectReference.of(plan), row))
        .isPresent();
  }

  /** A condition is false for a deleted instance, and if its evaluation fails. */
  boolean holds(String tenant, EffectReference effect, Row row) {
    if (row.deleted()) {
      return false;
    }
    Program planner = programs.of(effect.generation());
    ActionDeclaration declared = programs.action(effect.generation(), effect.action());
    Entity entity = planner.blueprint().entity(declared.entity());
    var scope =
        new OwnFieldsScope(
            planner.blueprint(),
            "self",
            effect.generation() == programs.current().generation()
                ? row
                : toPlanningSchema(tenant, planner, entity, row),
            requireNonNull(entity.facets().get(declared.facet())).params(),
            new StepBudget(DecisionLimits.STEPS),
            LanguageVersion.LATEST);
    try {
      return requireNonNull(declared.effect(effect.name()).holdsWhile()).evaluate(scope)
              instanceof Boolean truth
          && truth;
    } catch (ExpressionFailure | StepBudget.Exhausted noValue) {
      return false;
    }
  }

  private Row toPlanningSchema(String tenant, Program planner, Entity entity, Row row) {
    var back = new Renames(programs.current(), planner);
    EntityCodec then = planner.codec(entity);
    EntityCodec now = programs.current().codec(row.entity());
    @Nullable Object[] values = then.backfills();
    ObjectNode dropped = Json.object();
    for (Field field : then.entity().slots()) {
      Field same =
          now.field(then.ids(field).firstId())
              .filter(found -> now.ids(found).expressions().equals(then.ids(field).expressions()))
              .orElse(null);
      String key = Integer.toString(then.fieldId(field));
      Supplier<Optional<JsonNode>> logged =
          () ->
              instances
                  .load(new InstanceStream(tenant, now.id(), row.id()).streamId().encode())
                  .invoke(instance -> instance.snapshot().values().optional(key));
      if (same == null) {
        logged.get().ifPresent(last -> dropped.set(key, last));
      } else {
        Object value = row.get(same);
        List<String> former =
            value instanceof String choice
                ? back.choices(now.entity(), same).changed().get(choice)
                : null;
        values[field.slot()] =
            former == null ? narrowed(field, value) : formerChoice(former, logged);
      }
    }
    return new Row(
        then.entity(),
        row.id(),
        row.version(),
        row.creationPosition(),
        false,
        then.read(dropped, values));
  }

  /**
   * Of choices that were merged, the one that the instance last had. A new choice is none of the
   * old.
   */
  private static String formerChoice(List<String> names, Supplier<Optional<JsonNode>> logged) {
    return names.size() < 2
        ? String.join("", names)
        : logged.get().map(JsonNode::asString).filter(names::contains).orElse(names.get(0));
  }

  /** The field may since have been widened to a decimal or to text. */
  private static @Nullable Object narrowed(Field field, @Nullable Object value) {
    try {
      return ValueConversion.convert(field.type(), value);
    } catch (InvalidValue wider) {
      return value;
    }
  }
}
