package dev.docket.internal.projection.personal;

import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.personal.Ownership.Version;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Redacts the values of fields: in instance events, in what a seed read, and in migrations. */
record StoredValueRedactor(Ownership ownership, EventEditor editor) {
  /**
   * Returns whether the event gained values. It does when a ref moves away from the subject, since
   * the values that the instance then has are another's, and the events that wrote them lose them.
   */
  boolean redactChange(LoggedEvent event, AttemptInstances instances) {
    if (event.payload() instanceof InstanceEvent.Deleted) {
      return false;
    }
    Version before = instances.before(event);
    Version after = instances.after(event);
    ObjectNode json = editor.copy(event.position(), event.payload());
    var written =
        (ObjectNode)
            json.get(event.payload() instanceof InstanceEvent.Created ? "values" : "after");
    boolean gained = false;
    for (Map.Entry<String, Set<Integer>> field :
        ownership.marks.storedFields(after.instance().entityId()).entrySet()) {
      String key = field.getKey();
      String place = place(instances.marked.program, after.instance(), key);
      boolean was = before != null && ownership.owns(before, field.getValue());
      boolean is = ownership.owns(after, field.getValue());
      if (was) {
        editor.clear(json.path("before"), key, place);
      }
      if (is) {
        editor.clear(written, key, place);
      }
      JsonNode kept =
          isIn(instances.marked.program, after.instance(), key)
              ? after.values().get(key)
              : ownership.marks.backfill(key);
      if (was != is
          && !written.has(key)
          && kept != null
          && !kept.isNull()
          && !(event.payload() instanceof InstanceEvent.Erased)) {
        written.set(key, is ? Json.NODES.nullNode() : kept);
        gained |= was;
      }
    }
    return gained;
  }

  /** Returns the fields that may now read differently. A computed one may gain a value. */
  Set<Trace.Selection> redactReads(JsonNode reads, long position, AttemptInstances instances) {
    Set<Trace.Selection> lost = new HashSet<>();
    for (JsonNode read : reads.path("instances")) {
      if (read.get("values") instanceof ObjectNode values) {
        EntityCodec codec =
            instances.marked.program.codec(read.path("entity").intValue()).orElseThrow();
        var version =
            new Version(
                ownership.instance(codec.id(), read.path("id").stringValue()), position, values);
        for (Field field : codec.entity().slots()) {
          if (ownership.owns(version, instances.marked.subjects(codec.entity(), field))) {
            String key = Integer.toString(codec.fieldId(field));
            if (editor.remove(values, key, place(instances.marked.program, version.instance(), key))
                || !field.isStored()) {
              lost.add(
                  new Trace.Selection(
                      new InstanceKey(codec.entity().name(), version.instance().id()),
                      field.name()));
            }
          }
        }
      }
    }
    return lost;
  }

  /**
   * No layout says what the fields of a migration that never went live are, so all of them go. The
   * id stays, as in the record index.
   */
  void redactMigration(LoggedEvent event, Program today) {
    var migration = (MigratedValues) event.payload();
    JsonNode byInstance = editor.copy(event.position(), migration).path("values");
    migration
        .values()
        .forEach(
            (id, values) -> {
              InstanceStream instance = ownership.instance(migration.entity(), id);
              if (ownership.marks.wentLive(migration.migration())) {
                var version = new Version(instance, event.position(), values);
                ownership
                    .marks
                    .storedFields(migration.entity())
                    .forEach(
                        (key, subjects) -> {
                          if (ownership.owns(version, subjects)) {
                            editor.clear(byInstance.path(id), key, place(today, instance, key));
                          }
                        });
              } else if (ownership.isSubject(migration.entity(), id)
                  || ownership.owns(
                      new Version(instance, event.position(), Json.object()),
                      ownership.marks.subjects(migration.entity()))) {
                editor.replace(byInstance, id, Json.object(), "migration");
              }
            });
  }

  private static boolean isIn(Program program, InstanceStream instance, String key) {
    int id = Integer.parseInt(key);
    return program
        .codec(instance.entityId())
        .filter(codec -> codec.field(id).filter(field -> codec.fieldId(field) == id).isPresent())
        .isPresent();
  }

  private static String place(Program program, InstanceStream instance, String key) {
    return program
        .codec(instance.entityId())
        .map(
            codec ->
                String.join(
                    "/",
                    codec.entity().name(),
                    instance.id(),
                    codec.field(Integer.parseInt(key)).map(Field::name).orElse(key)))
        .orElse(instance.id());
  }
}
