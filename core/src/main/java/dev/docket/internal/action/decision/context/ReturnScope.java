package dev.docket.internal.action.decision.context;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.state.InstanceStruct;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Captures the values that an effect's {@code onSuccess} and {@code onFailure} read from the action
 * that planned it, and evaluates those calls later, whatever has changed by then. Only the paths
 * that their expressions name are captured.
 *
 * <p>The captured JSON is stored in the journal. Text, integers and booleans are plain JSON. Any
 * other value is an object whose member names its type, so that a date is never read back as text.
 */
public final class ReturnScope {
  private static final Set<String> BOUND_LATER = Set.of("result", "failure");

  private ReturnScope() {}

  /** Paths, as a tree of field names. */
  private record PathTree(Map<String, PathTree> fields) {
    PathTree() {
      this(new TreeMap<>());
    }

    void add(String path) {
      PathTree at = this;
      for (String name : path.split("\\.", -1)) {
        at = at.fields.computeIfAbsent(name, key -> new PathTree());
      }
    }
  }

  /** The paths that a call's expressions can read. */
  public static Stream<String> paths(ActionCall call) {
    return Stream.concat(Stream.ofNullable(call.id()), call.payload().values().stream())
        .flatMap(expression -> expression.paths().stream());
  }

  /** The values that the effect's returns read from the scope, or null if it has no return. */
  public static @Nullable ObjectNode capture(EffectDeclaration effect, EvaluationScope scope) {
    if (effect.onSuccess() == null && effect.onFailure() == null) {
      return null;
    }
    var wanted = new PathTree();
    Stream.of(effect.onSuccess(), effect.onFailure())
        .filter(Objects::nonNull)
        .flatMap(ReturnScope::paths)
        .forEach(wanted::add);
    wanted.fields().keySet().removeAll(BOUND_LATER);
    return fields(scope::variable, wanted, scope.budget());
  }

  /**
   * Evaluates a return against the captured values, with {@code name} bound to a JSON value.
   * Refuses with {@code EXPRESSION_FAILED} or {@code BUDGET_EXCEEDED}.
   */
  public static Decision.EvaluatedCall evaluate(
      ActionCall call, ObjectNode captured, String name, JsonNode value) {
    var scope =
        new ScopeBinding(
            new RestoredScope(captured, new StepBudget(DecisionLimits.STEPS)), name, plain(value));
    var evaluator =
        new CheckEvaluator(
            Trace.OFF, new Trace.Command(0, 0, call.action(), null, null, call), null);
    return CheckEvaluator.outsideDecision(
        "A return's", () -> evaluator.evaluateCall(Stage.EFFECTS, call, scope));
  }

  private static ObjectNode fields(Struct holder, PathTree wanted, StepBudget budget) {
    ObjectNode fields = Json.object();
    for (var field : wanted.fields().entrySet()) {
      String name = field.getKey();
      Object value;
      try {
        value = holder.field(name);
      } catch (ExpressionFailure gone) {
        value = null; // A ref to a deleted instance. The return fails only if it reads this
        // value.
      }
      if (value != null) {
        fields.set(name, write(value, field.getValue(), budget));
      }
    }
    return fields;
  }

  private static JsonNode write(@Nullable Object value, PathTree wanted, StepBudget budget) {
    budget.spend(value instanceof String text ? 1 + text.length() / 16 : 1);
    ObjectNode typed = Json.object();

    if (value instanceof FileValue file) {
      return typed.set("file", file.toJson());
    }
    if (value instanceof Struct struct) {
      if (struct instanceof InstanceStruct instance) {
        typed.put("entity", instance.key().entity()).put("id", instance.key().id());
      }
      ObjectNode fields = typed.putObject("fields").setAll(fields(struct, wanted, budget));
      if (struct instanceof InputValues row) { // A call may pass the whole row on.
        row.values()
            .forEach(
                (name, member) -> {
                  if (!fields.has(name)) {
                    fields.set(name, write(member, new PathTree(), budget));
                  }
                });
      }
      return typed;
    }
    if (value instanceof List<?> items) {
      return Json.array().addAll(items.stream().map(item -> write(item, wanted, budget)).toList());
    }
    if (value instanceof Map<?, ?> members) {
      ObjectNode map = typed.putObject("map");
      members.forEach(
          (name, member) -> map.set(name.toString(), write(member, new PathTree(), budget)));
      return typed;
    }
    String type =
        value instanceof BigDecimal
            ? "decimal"
            : value instanceof LocalDate
                ? "date"
                : value instanceof Instant
                    ? "timestamp"
                    : value instanceof Duration ? "duration" : null;
    return type == null ? FieldValues.write(value) : typed.set(type, FieldValues.write(value));
  }

  private static @Nullable Object read(JsonNode json) {
    if (json.isArray()) {
      return json.valueStream().map(ReturnScope::read).toList();
    }
    if (!json.isObject()) {
      return plain(json);
    }
    if (json.has("entity")) {
      return new CapturedInstance(
          new InstanceKey(json.get("entity").stringValue(), json.get("id").stringValue()),
          json.get("fields"));
    }
    var only = json.properties().iterator().next();
    JsonNode value = only.getValue();
    return switch (only.getKey()) {
      case "decimal" -> new BigDecimal(value.stringValue());
      case "date" -> LocalDate.parse(value.stringValue());
      case "timestamp" -> Instant.parse(value.stringValue());
      case "duration" -> Duration.parse(value.stringValue());
      case "file" -> FileValue.read(value);
      case "map" -> members(value, ReturnScope::read);
      default -> new InputValues(members(value, ReturnScope::read));
    };
  }

  /** JSON as an expression reads it. No number passes through a binary float. */
  public static @Nullable Object plain(JsonNode json) {
    return switch (json.getNodeType()) {
      case STRING -> json.stringValue();
      case BOOLEAN -> json.booleanValue();
      case NUMBER ->
          json.isIntegralNumber() && json.canConvertToLong()
              ? (Object) json.longValue()
              : json.decimalValue();
      case ARRAY -> json.valueStream().map(ReturnScope::plain).toList();
      case OBJECT -> members(json, ReturnScope::plain);
      default -> null;
    };
  }

  private static Map<String, @Nullable Object> members(
      JsonNode object, Function<JsonNode, @Nullable Object> reader) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    object.forEachEntry((name, member) -> members.put(name, reader.apply(member)));
    return members;
  }

  private record RestoredScope(ObjectNode variables, StepBudget budget) implements EvaluationScope {
    @Override
    public @Nullable Object variable(String name) {
      return read(variables.path(name));
    }
  }

  private static final class CapturedInstance extends InstanceStruct {
    private final JsonNode fields;

    CapturedInstance(InstanceKey key, JsonNode fields) {
      super(key);
      this.fields = fields;
    }

    @Override
    public @Nullable Object field(String name) {
      return read(fields.path(name));
    }
  }
}
