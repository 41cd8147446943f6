package dev.docket.internal.action.explanation;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.state.InstanceStruct;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.request.NameRules;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells which stored values an actor could read with a query. It caches rows and has a read budget,
 * so make a new one for each request.
 */
public final class ReadAccess {
  private static final long STEP_BUDGET = 100_000;

  /** What reading one row costs, in characters. The length of its text values is added. */
  private static final long COST_PER_ROW = 1_000;

  private static final long BUDGET = 8 << 20;

  private final EffectiveBlueprint program;
  private final Actor actor;
  private final @Nullable Instant now;
  private final @Nullable State state;
  private final Map<InstanceKey, Optional<Row>> rows = new HashMap<>();
  private final Map<List<@Nullable String>, Boolean> verdicts = new HashMap<>();
  private long budget = BUDGET;

  private ReadAccess(
      EffectiveBlueprint program, Actor actor, @Nullable Instant now, @Nullable State state) {
    this.program = program;
    this.actor = actor;
    this.now = now;
    this.state = state;
  }

  public static ReadAccess in(EffectiveBlueprint program, Actor actor, Instant now, State state) {
    return new ReadAccess(program, actor, now, state);
  }

  /** Reads no state, so only a projection that shows the actor every row counts. */
  static ReadAccess byRoles(EffectiveBlueprint program, Actor actor) {
    return new ReadAccess(program, actor, null, null);
  }

  /**
   * Whether a projection shows the path on this instance, or on every instance if there is no id.
   */
  boolean shows(Entity entity, @Nullable String id, String path) {
    boolean builtIn = path.equals("id") || path.equals("version");
    return actor.has(Roles.AUDITOR)
        || entity.projections().values().stream()
            .filter(projection -> projection.report() == null)
            .filter(projection -> builtIn || projection.fields().contains(path))
            .filter(projection -> actor.isAdmittedBy(projection.roles()))
            .anyMatch(projection -> admits(projection, entity, id));
  }

  /** The id that an instance's ref holds, if that is known. */
  @Nullable String target(Entity entity, @Nullable String id, Field ref) {
    return id == null ? null : (String) find(entity, id).map(row -> row.get(ref)).orElse(null);
  }

  private boolean admits(Projection projection, Entity entity, @Nullable String id) {
    Expression where = projection.condition();
    return where == null
        || verdicts.computeIfAbsent(
            Arrays.asList(projection.token(), id),
            key -> holds(where, id == null ? null : new StoredInstance(entity, id)));
  }

  private boolean holds(Expression where, @Nullable StoredInstance self) {
    try {
      return Objects.equals(true, where.evaluate(new WhereScope(self)));
    } catch (ExpressionFailure | StepBudget.Exhausted noValue) {
      return false;
    }
  }

  /** Finds nothing once the budget is spent, so that all further rows count as hidden. */
  private Optional<Row> find(Entity entity, String id) {
    return rows.computeIfAbsent(
        new InstanceKey(entity.name(), id),
        key ->
            budget > 0 && NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)
                ? read(entity, id)
                : Optional.empty());
  }

  private Optional<Row> read(Entity entity, String id) {
    State stored = state;
    if (stored == null) {
      return Optional.empty();
    }
    budget -= COST_PER_ROW;
    Optional<Row> found =
        UnicodeText.spellings(id).stream()
            .flatMap(spelling -> stored.find(entity, spelling).stream())
            .findFirst()
            .filter(row -> !row.deleted());
    for (Field field : entity.slots()) {
      budget -= FieldValues.length(found.map(row -> row.get(field)).orElse(null));
    }
    return found;
  }

  private final class WhereScope implements EvaluationScope {
    private final StepBudget steps = new StepBudget(STEP_BUDGET);
    private final @Nullable StoredInstance self;

    WhereScope(@Nullable StoredInstance self) {
      this.self = self;
    }

    /** A variable with no value throws, and {@code ||} can absorb that failure. */
    @Override
    public Object variable(String name) {
      Object value =
          switch (name) {
            case "self" -> self;
            case "actor" -> Struct.of(actor);
            case "config" -> (Struct) program.config()::get;
            case "now" -> now;
            case "today" -> now == null ? null : LocalDate.ofInstant(now, program.timeZone());
            default -> null;
          };
      if (value == null) {
        throw new ExpressionFailure(name + " is not known");
      }
      return value;
    }

    @Override
    public StepBudget budget() {
      return steps;
    }
  }

  private final class StoredInstance extends InstanceStruct {
    private final Entity entity;
    private final String id;

    StoredInstance(Entity entity, String id) {
      super(new InstanceKey(entity.name(), id));
      this.entity = entity;
      this.id = id;
    }

    @Override
    public @Nullable Object field(String name) {
      if (name.equals("id")) {
        return id;
      }
      Row row = find(entity, id).orElseThrow(() -> new ExpressionFailure("the row is not known"));
      if (name.equals("version")) {
        return row.version();
      }
      Field field = entity.field(name);
      Object value = row.get(field);
      return field.type() instanceof FieldType.Ref ref && value instanceof String target
          ? new StoredInstance(program.entity(ref.to()), target)
          : value;
    }
  }
}
