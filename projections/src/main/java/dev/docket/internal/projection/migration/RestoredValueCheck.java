package dev.docket.internal.projection.migration;

import dev.docket.deployment.DataConflict;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Rollback;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks what the program in force has not been guarding: the values that a rollback brings back,
 * the targets of migrated refs, and writes to fields whose migration a rollback undoes.
 */
final class RestoredValueCheck {
  /** The count of written instances stops here, since it needs their ids in memory. */
  private static final int MAX_COUNTED = 100_000;

  private static final String WRITTEN =
      "Requests have written to the field since its migration, and a rollback would lose that. Deploy a program whose migrate converts the values back.";

  private final Program next;
  private final Set<Integer> revived;
  private final Map<Integer, String> undone;
  private final long restores;

  /** The fields to check, by entity id. */
  private final Map<Integer, List<Field>> fields = new HashMap<>();

  RestoredValueCheck(SchemaEvolution evolution) {
    next = evolution.next();
    revived = evolution.rollback().map(Rollback::revived).orElse(Set.of());
    undone = evolution.rollback().map(Rollback::undone).orElse(Map.of());
    restores = evolution.rollback().map(Rollback::generation).orElse(0L);
    for (Entity entity : next.blueprint().entities().values()) {
      EntityCodec codec = next.codec(entity);
      for (Field field : entity.slots()) {
        boolean migratedRef =
            field.type() instanceof FieldType.Ref
                && evolution.migrations().getOrDefault(codec.id(), List.of()).stream()
                    .anyMatch(each -> each.field().name().equals(field.name()));
        if (migratedRef || revived.contains(codec.fieldId(field))) {
          fields.computeIfAbsent(codec.id(), id -> new ArrayList<>()).add(field);
        }
      }
    }
  }

  boolean appliesTo(Entity entity) {
    return fields.containsKey(next.codec(entity).id());
  }

  void check(State state, Row row, ConflictCollector conflicts) {
    for (Field field : fields.getOrDefault(next.codec(row.entity()).id(), List.of())) {
      Object value = row.get(field);
      if (value == null) {
        if (field.required() && !next.blueprint().personal().looksErased(row, field)) {
          conflicts.add(
              field.token(),
              "The field comes back as required, and some instances have no value.",
              row);
        }
      } else if (field.type() instanceof FieldType.Ref ref) {
        if (state
            .find(next.blueprint().entity(ref.to()), (String) value)
            .filter(target -> !target.deleted())
            .isEmpty()) {
          conflicts.add(field.token(), "The ref would name an instance that does not exist.", row);
        }
      } else {
        try {
          field.type().check(value);
        } catch (InvalidValue invalid) {
          conflicts.add(
              field.token(), "The value that comes back " + invalid.getMessage() + ".", row);
        }
      }
    }
  }

  /** Checks the first few instances that refer to a deleted one by any of the fields. */
  void checkReferrers(InstanceStream deleted, State state, ConflictCollector conflicts) {
    fields.forEach(
        (entity, own) ->
            own.forEach(
                field -> {
                  if (field.type() instanceof FieldType.Ref ref
                      && next.codec(next.blueprint().entity(ref.to())).id() == deleted.entityId()) {
                    state
                        .referring(
                            next.codec(entity).orElseThrow().entity(),
                            field,
                            deleted.id(),
                            DataConflict.MAX_IDS)
                        .forEach(row -> check(state, row, conflicts));
                  }
                }));
  }

  /** Looks for writes to undone fields of live instances, in a range of the log. */
  void checkWrites(
      LogReader log, long after, long upTo, LiveInstances instances, ConflictCollector conflicts) {
    if (undone.isEmpty()) {
      return;
    }
    Set<List<String>> counted = new HashSet<>();
    long migrated = ProgramCache.deploymentPositions(log).get(Math.toIntExact(restores));
    log.forEach(
        Math.max(after, migrated),
        upTo,
        LogFormat.CODEC.namesOf(Set.of(InstanceEvent.Created.class, InstanceEvent.Changed.class)),
        entry -> {
          LoggedEvent event = LogFormat.CODEC.decode(entry);
          if (event.copy() != null && event.copy().generation() <= restores) {
            return;
          }
          undone.forEach(
              (id, token) -> {
                if (writes(event.payload(), id.toString())
                    && counted.size() < MAX_COUNTED
                    && counted.add(List.of(token, entry.stream()))) {
                  instances
                      .find(InstanceStream.of(event.stream()))
                      .ifPresent(row -> conflicts.add(token, WRITTEN, row));
                }
              });
        });
  }

  private static boolean writes(Object event, String fieldId) {
    return event instanceof InstanceEvent.Created created
        ? created.values().hasNonNull(fieldId)
        : event instanceof InstanceEvent.Changed changed && changed.after().has(fieldId);
  }
}
