package dev.docket.internal.action.explanation;

import dev.docket.blueprint.UniqueKey;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.InvalidationIndex;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists what a plan would read, write and lock. For a requester this comes from the declarations
 * and their own request. An auditor also gets the instances and values that the decision really
 * read.
 */
record PlanFootprint(DisclosureFilter disclosure, List<PlanStep> steps) {

  List<Plan.Write> writes() {
    return steps.stream().filter(PlanStep::mayWrite).map(this::write).toList();
  }

  private Plan.Write write(PlanStep step) {
    String id = disclosure.id(step.command());
    return new Plan.Write(
        step.index(), step.entity().name(), id, operation(step), step.writtenNames());
  }

  List<Plan.Lock> locks() {
    Set<Plan.Lock> locks = new LinkedHashSet<>();
    for (PlanStep step : steps) {
      locks.add(instanceLock(step.entity().name(), disclosure.id(step.command())));
      if (step.mayWrite()) {
        declaredLocks(step).forEach(locks::add);
      }
    }
    if (disclosure.showsAll()) {
      Trace trace = disclosure.traced().trace();
      List<Plan.Lock> actual =
          Stream.concat(
                  trace.touched().stream().map(key -> instanceLock(key.entity(), key.id())),
                  trace.writes().stream().flatMap(write -> uniqueLocks(write.change())))
              .toList();
      actual.forEach(lock -> locks.remove(new Plan.Lock(lock.kind(), lock.name(), null, null)));
      locks.addAll(actual);
    }
    return List.copyOf(locks);
  }

  List<Plan.Snapshot> snapshots() {
    Map<List<@Nullable String>, Plan.Snapshot> snapshots = new LinkedHashMap<>();
    for (PlanStep step : steps) {
      if (!step.is(ActionDeclaration.Kind.CREATE)) {
        String id = disclosure.id(step.command());
        snapshots.put(
            Arrays.asList(step.entity().name(), id),
            new Plan.Snapshot(step.entity().name(), id, null));
      }
    }
    if (disclosure.showsAll()) {
      for (Row row : disclosure.traced().trace().read()) {
        String entity = row.entity().name();
        snapshots.put(
            Arrays.asList(entity, row.id()), new Plan.Snapshot(entity, row.id(), row.version()));
      }
    }
    return List.copyOf(snapshots.values());
  }

  List<String> invalidations() {
    InvalidationIndex index = InvalidationIndex.of(disclosure.traced().program());
    return steps.stream()
        .filter(PlanStep::mayWrite)
        .flatMap(step -> index.affectedBy(step.entity().name()).stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static String operation(PlanStep step) {
    return switch (step.action().kind()) {
      case CREATE -> "create";
      case DELETE -> "delete";
      case ERASE -> "erase";
      case UPDATE, DOMAIN -> "update";
    };
  }

  private Stream<Plan.Lock> declaredLocks(PlanStep step) {
    Entity entity = step.entity();
    List<String> written = step.writtenNames();
    Stream<Plan.Lock> parents =
        DeclaredWrites.withRollupsAbove(disclosure.traced().program(), entity).stream()
            .skip(1)
            .map(parent -> instanceLock(parent.name(), null));
    Stream<Plan.Lock> unique =
        entity.uniqueKeys().stream()
            .filter(
                key ->
                    step.is(ActionDeclaration.Kind.DELETE)
                        || step.is(ActionDeclaration.Kind.ERASE)
                        || key.fields().stream()
                            .anyMatch(
                                name -> written.contains(name) || !entity.field(name).isStored()))
            .map(key -> new Plan.Lock("unique", key.token(), null, null));
    Stream<Expression> initials =
        step.is(ActionDeclaration.Kind.CREATE)
            ? entity.slots().stream().flatMap(field -> Stream.ofNullable(field.initial()))
            : Stream.empty();
    Stream<Plan.Lock> sequences =
        Stream.concat(initials, step.action().set().values().stream())
            .flatMap(DeclaredWrites::sequences)
            .map(name -> new Plan.Lock("sequence", name, null, null));
    return Stream.of(parents, unique, sequences).flatMap(locks -> locks);
  }

  /** Lists the unique values that a change releases and those that it takes. */
  private static Stream<Plan.Lock> uniqueLocks(Decision.Change change) {
    return change.after().entity().uniqueKeys().stream()
        .flatMap(
            key -> {
              ObjectNode was = values(key, change.before());
              ObjectNode is = values(key, change.after());
              return Objects.equals(was, is)
                  ? Stream.empty()
                  : Stream.of(was, is)
                      .filter(Objects::nonNull)
                      .map(values -> new Plan.Lock("unique", key.token(), null, Values.of(values)));
            });
  }

  private static @Nullable ObjectNode values(UniqueKey key, @Nullable Row row) {
    if (row == null || UniqueKeyDigest.digest(row, key) == null) {
      return null;
    }
    ObjectNode values = Json.object();
    key.fields()
        .forEach(name -> values.set(name, FieldValues.write(row.get(row.entity().field(name)))));
    return values;
  }

  private static Plan.Lock instanceLock(String entity, @Nullable String id) {
    return new Plan.Lock("instance", entity, id, null);
  }
}
