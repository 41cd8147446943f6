package dev.docket.internal.action.explanation;

import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the writes of committed units, as far as the viewer may see them. A field that a requester
 * cannot read is listed whenever it is written, even to the same value: leaving it out would
 * confirm a guess at that value.
 */
record VisibleChanges(DisclosureFilter disclosure) {
  /**
   * One command's write.
   *
   * @param verb {@code created}, {@code changed}, {@code deleted}, {@code erased}, or {@code
   *     written} if the viewer cannot tell whether anything changed
   */
  record Write(Entity entity, @Nullable String id, String verb, List<Explanation.Change> fields) {}

  List<Write> writes() {
    List<Trace.Write> made = disclosure.traced().committedWrites();
    if (disclosure.showsAll()) {
      return made.stream().map(write -> describe(write, List.of())).toList();
    }
    Map<Integer, Trace.Write> byCommand = new HashMap<>();
    made.forEach(write -> byCommand.put(write.command().number(), write));
    return disclosure.steps().stream()
        .filter(PlanStep::committed)
        .flatMap(step -> Stream.ofNullable(describe(step, byCommand.get(step.command().number()))))
        .toList();
  }

  private @Nullable Write describe(PlanStep step, Trace.@Nullable Write write) {
    List<Field> unknown =
        step.written().stream().filter(field -> disclosure.hides(field.token())).toList();
    if (write != null) {
      return describe(write, unknown);
    }
    String id = disclosure.id(step.command());
    return unknown.isEmpty()
        ? null
        : new Write(
            step.entity(),
            id,
            "written",
            unknown.stream()
                .map(field -> change(step.entity(), id, field.name(), null, null))
                .toList());
  }

  private Write describe(Trace.Write write, List<Field> unknown) {
    Row before = write.change().before();
    Row after = write.change().after();
    Entity entity = after.entity();
    String id = disclosure.id(write.command());
    List<Explanation.Change> changes = new ArrayList<>();
    // The fields that a delete empties would tell a requester which of them held a value.
    if (!after.deleted() || disclosure.showsAll()) {
      for (Field field : entity.slots()) {
        Object was = before == null ? null : before.get(field);
        if (unknown.contains(field)
            || (field.isStored() && !field.hidden() && !Objects.equals(was, after.get(field)))) {
          changes.add(change(entity, id, field.name(), was, after.get(field)));
        }
      }
    }
    if (write.change().erases()) {
      return new Write(entity, id, "erased", changes);
    }
    if (after.deleted()) {
      changes.add(change(entity, id, "id", after.id(), null));
      return new Write(entity, id, "deleted", changes);
    }
    if (changes.isEmpty()) {
      changes.add(change(entity, id, "id", null, after.id()));
    }
    String verb =
        before == null ? "created" : changes.size() > unknown.size() ? "changed" : "written";
    return new Write(entity, id, verb, changes);
  }

  private Explanation.Change change(
      Entity entity, @Nullable String id, String field, @Nullable Object was, @Nullable Object is) {
    return new Explanation.Change(
        entity.name(),
        id,
        field,
        AnyValue.ofNullable(disclosure.forAuditor(FieldValues.write(was))),
        AnyValue.ofNullable(disclosure.forAuditor(FieldValues.write(is))));
  }
}
