package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.PersonalPaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The refs that actions follow to choose where a personal value goes. A refused command may name
 * only the instance at the start of such a route, so an erasure searches its records too.
 */
final class RefRoutes {
  private final Map<Integer, Set<Integer>> refsByEntity = new HashMap<>();
  private boolean startAtActor;

  static Stream<ActionCall> calls(EffectDeclaration effect) {
    return Stream.of(effect.send(), effect.onSuccess(), effect.onFailure())
        .filter(Objects::nonNull);
  }

  Set<Integer> from(int entity) {
    return refsByEntity.getOrDefault(entity, Set.of());
  }

  boolean startAtActor() {
    return startAtActor;
  }

  /** {@code subjects} gives those whose values an entity's instances or commands can hold. */
  void add(MarkHistory.Marked marked, IntFunction<Set<Integer>> subjects) {
    EffectiveBlueprint program = marked.program.blueprint();
    Set<String> leading = new HashSet<>();
    int known;
    do {
      known = leading.size();
      for (ActionDeclaration action : program.actions().values()) {
        if (!subjects.apply(marked.program.codec(program.entity(action.entity())).id()).isEmpty()
            || calls(action).anyMatch(call -> leading.contains(call.action()))) {
          leading.add(action.name());
        }
      }
    } while (leading.size() > known);

    for (String name : leading) {
      ActionDeclaration action = requireNonNull(program.actions().get(name));
      Stream.concat(
              program.entity(action.entity()).slots().stream()
                  .filter(field -> field.type() instanceof FieldType.Ref)
                  .flatMap(field -> Stream.ofNullable(action.valueOf(field))),
              calls(action)
                  .filter(call -> leading.contains(call.action()))
                  .flatMap(RefRoutes::targets))
          .flatMap(value -> PersonalPaths.of(value).stream())
          .flatMap(path -> throughElements(action, path))
          .forEach(path -> addPath(marked, action, path));
    }
  }

  private static Stream<ActionCall> calls(ActionDeclaration action) {
    return Stream.concat(
        action.then().stream().map(ActionDeclaration.Step::call),
        action.effects().stream().flatMap(RefRoutes::calls));
  }

  /** The expressions of a call that can give an instance. */
  private static Stream<Expression> targets(ActionCall call) {
    return Stream.concat(Stream.ofNullable(call.id()), call.payload().values().stream());
  }

  /** A path from a step's element also stands for the same path from each that its list reads. */
  private static Stream<List<String>> throughElements(ActionDeclaration action, List<String> path) {
    return Stream.concat(
        Stream.of(path),
        action.then().stream()
            .filter(step -> path.get(0).equals(step.as()))
            .flatMap(step -> Stream.ofNullable(step.each()))
            .flatMap(each -> PersonalPaths.of(each).stream())
            .map(list -> Stream.concat(list.stream(), path.stream().skip(1)).toList()));
  }

  private void addPath(MarkHistory.Marked marked, ActionDeclaration action, List<String> path) {
    startAtActor |= path.get(0).equals("actor");
    FieldType type = path.get(0).equals("input") ? new FieldType.RowOf(action.inputs()) : null;
    String entity =
        switch (path.get(0)) {
          case "self", "before" -> action.entity();
          default -> InstanceFinder.entityOf(path.get(0));
        };
    for (String name : path.subList(1, path.size())) {
      if (type instanceof FieldType.RowOf row) {
        Input input = row.fields().get(name);
        type = input == null ? null : input.item();
        entity = type instanceof FieldType.Ref ref ? ref.to() : null;
      } else if (entity != null) {
        entity = addStep(marked, marked.program.blueprint().entity(entity), name);
      }
    }
  }

  /** Returns the entity that the step leads to, if any. */
  private @Nullable String addStep(MarkHistory.Marked marked, Entity entity, String name) {
    Field field = entity.fields().get(name);
    if (field != null && field.type() instanceof FieldType.Ref ref) {
      refsByEntity
          .computeIfAbsent(marked.program.codec(entity).id(), id -> new HashSet<>())
          .add(marked.subject(entity, name).orElseThrow());
      return ref.to();
    }
    CollectionField collection = entity.collections().get(name);
    return collection == null ? null : collection.of();
  }
}
