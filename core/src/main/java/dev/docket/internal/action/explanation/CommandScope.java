package dev.docket.internal.action.explanation;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Policy;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Tells whether the expressions of one command could read a hidden value.
 *
 * @param id the id of the command's instance, or null if the caller cannot know it
 * @param sent the payload, if the caller wrote it
 * @param opaque whether the command's id, its payload, or whether it runs at all depends on a
 *     hidden value
 */
record CommandScope(
    EffectiveBlueprint program,
    HiddenValues values,
    ActionDeclaration action,
    @Nullable String id,
    JsonNode sent,
    boolean opaque) {
  private static final Set<String> NOT_STORED = Set.of("actor", "config", "params", "now", "today");

  Entity entity() {
    return program.entity(action.entity());
  }

  boolean hides(@Nullable Expression expression) {
    return expression != null && hidesAny(expression.paths());
  }

  boolean hidesAny(Collection<String> paths) {
    return paths.stream().anyMatch(this::hidesPath);
  }

  boolean hidesChecks() {
    Stream<Check> policies =
        action.policies().stream()
            .filter(Policy.Inline.class::isInstance)
            .map(inline -> ((Policy.Inline) inline).check());
    return (!action.from().isEmpty() && hidesPath("self." + action.stateField()))
        || Stream.of(policies, action.guards().stream(), action.rules().stream())
            .flatMap(checks -> checks)
            .anyMatch(check -> hides(check.condition()));
  }

  /**
   * Checks an expression of a {@code then} step. A path that starts at the step's element is
   * checked against every path that its {@code each} list reads.
   */
  boolean hides(@Nullable Expression expression, ActionDeclaration.Step step) {
    Expression each = step.each();
    if (expression == null || each == null) {
      return hides(expression);
    }
    String element = step.as() == null ? "item" : step.as();
    return expression.paths().stream()
        .flatMap(
            path ->
                (path + ".").startsWith(element + ".")
                    ? each.paths().stream().map(list -> list + path.substring(element.length()))
                    : Stream.of(path))
        .anyMatch(this::hidesPath);
  }

  /**
   * Returns the id that an expression evaluates to, if it is the command's own id or one that the
   * caller sent.
   */
  @Nullable String idOf(Expression expression) {
    String source = expression.source().strip().replaceFirst("\\.id$", "");
    if (source.equals("self")) {
      return id;
    }
    return source.startsWith("input.")
        ? sent.path(source.substring("input.".length())).stringValue(null)
        : null;
  }

  private boolean hidesPath(String path) {
    List<String> steps = List.of(path.split("\\.", -1));
    List<String> rest = steps.subList(1, steps.size());
    String lookedUp = InstanceFinder.entityOf(path);
    if (lookedUp != null) {
      Entity any = program.entity(lookedUp);
      return values.hidesExistence(any) || values.hides(any, null, rest);
    }
    return switch (steps.get(0)) {
      case "self", "before" -> opaque || values.hides(entity(), id, rest);
      case "input" -> opaque || hidesInput(new FieldType.RowOf(action.inputs()), sent, rest);
      default -> !NOT_STORED.contains(steps.get(0));
    };
  }

  private boolean hidesInput(FieldType type, JsonNode value, List<String> path) {
    if (type instanceof FieldType.Ref ref) {
      return values.hides(program.entity(ref.to()), value.stringValue(null), path);
    }
    if (type instanceof FieldType.ListOf list) {
      Stream<JsonNode> items =
          value.isArray() ? value.valueStream().limit(list.maxItems()) : Stream.of(value);
      return items.anyMatch(item -> hidesInput(list.item(), item, path));
    }
    if (type instanceof FieldType.RowOf row && !path.isEmpty()) {
      Input member = row.fields().get(path.get(0));
      return member == null
          || hidesInput(member.type(), value.path(member.name()), path.subList(1, path.size()));
    }
    return false;
  }
}
