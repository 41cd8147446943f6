package dev.docket.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.decision.Limits;
import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.expression.ExpressionFailure;
import dev.docket.expression.Fuel;
import dev.docket.instance.Instance;
import dev.docket.instance.InstanceStream;
import dev.docket.json.Json;
import dev.docket.record.View;
import dev.docket.state.OwnScope;
import dev.docket.state.Row;
import java.math.BigDecimal;
import java.util.function.LongFunction;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates {@code while} as the program that planned the effect wrote it, on the instance as it
 * now is. Fields are matched by id, so a rename makes no difference, and a dropped one keeps its
 * last value.
 */
final class Conditions {
  private final View view;
  private final LongFunction<Program> programs;
  private final Repository<Instance> instances;

  Conditions(View view, LongFunction<Program> programs, Repository<Instance> instances) {
    this.view = view;
    this.programs = programs;
    this.instances = instances;
  }

  /** The program of a generation. */
  Program program(long generation) {
    return generation == view.program().generation() ? view.program() : programs.apply(generation);
  }

  /** Evaluates the condition on the instance as it was before this unit of work. */
  boolean holdsNow(String tenant, EffectEvent.Planned plan) {
    return view.program()
        .codec(plan.entity())
        .flatMap(codec -> view.state(tenant).find(codec.entity(), plan.id()))
        .filter(row -> holds(tenant, plan.generation(), plan.action(), plan.name(), row))
        .isPresent();
  }

  /** A condition is false for a deleted instance, and if its evaluation fails. */
  boolean holds(String tenant, long generation, String action, String name, Row row) {
    if (row.deleted()) {
      return false;
    }
    Program planner = program(generation);
    ActionDeclaration declared = requireNonNull(planner.blueprint().actions().get(action));
    Entity entity = planner.blueprint().entity(declared.entity());
    var scope =
        new OwnScope(
            planner.blueprint(),
            "self",
            generation == view.program().generation()
                ? row
                : asItWasKnown(tenant, planner.codec(entity), row),
            requireNonNull(entity.facets().get(declared.facet())).params(),
            new Fuel(Limits.STEPS));
    try {
      return requireNonNull(declared.effect(name).holdsWhile()).evaluate(scope)
              instanceof Boolean truth
          && truth;
    } catch (ExpressionFailure | Fuel.Exhausted noValue) {
      return false;
    }
  }

  private Row asItWasKnown(String tenant, EntityCodec then, Row row) {
    EntityCodec now = view.program().codec(row.entity());
    @Nullable Object[] values = then.backfills();
    ObjectNode dropped = Json.object();
    for (Field field : then.entity().slots()) {
      Field same = now.field(then.fieldId(field)).orElse(null);
      if (same != null) {
        values[field.slot()] = narrowed(field, row.get(same));
      } else {
        String key = Integer.toString(then.fieldId(field));
        instances
            .load(new InstanceStream(tenant, now.id(), row.id()).streamId().encode())
            .invoke(instance -> instance.snapshot().values().optional(key))
            .ifPresent(last -> dropped.set(key, last));
      }
    }
    return new Row(
        then.entity(), row.id(), row.version(), row.born(), false, then.read(dropped, values));
  }

  /** An integer field may since have been widened to a decimal. */
  private static @Nullable Object narrowed(Field field, @Nullable Object value) {
    return field.type() instanceof FieldType.Whole
            && value instanceof BigDecimal number
            && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0
        ? (Object) number.longValue()
        : value;
  }
}
