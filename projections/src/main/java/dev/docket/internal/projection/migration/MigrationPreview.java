package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.MigratedField;
import dev.docket.internal.action.instance.InstanceMigrator;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.FieldMigration;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Counts the values that a migration changes, and keeps a few examples. These come from the
 * caller's own tenant alone, and hold no personal value.
 */
final class MigrationPreview {
  private final SchemaEvolution evolution;
  private final String tenant;
  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<String, List<MigratedField.Example>> examples = new HashMap<>();

  MigrationPreview(SchemaEvolution evolution, String tenant) {
    this.evolution = evolution;
    this.tenant = tenant;
  }

  /** {@code old} is null in the pass that freezes new fields. */
  void add(String ofTenant, int entity, @Nullable Row old, Row migrated) {
    for (FieldMigration migration : evolution.migrations().getOrDefault(entity, List.of())) {
      if (InstanceMigrator.freezesNewField(migration) != (old == null)) {
        continue;
      }
      Field field = migration.field();
      Field was = migration.was();
      Object value =
          migrated.get(
              migration instanceof FieldMigration.Frozen frozen
                  ? migrated.entity().field(frozen.freeze().kept())
                  : field);
      boolean changes =
          migration instanceof FieldMigration.Frozen frozen
              ? frozen.freeze().isFrozen(migrated)
              : !Objects.equals(value, old == null || was == null ? null : old.get(was));
      if (changes) {
        counts.merge(field.token(), 1L, Long::sum);
        List<MigratedField.Example> shown =
            examples.computeIfAbsent(field.token(), token -> new ArrayList<>());
        if (shown.size() < MigratedField.MAX_EXAMPLES
            && ofTenant.equals(tenant)
            && evolution
                .next()
                .blueprint()
                .personal()
                .subjects(migrated.entity(), field)
                .isEmpty()) {
          shown.add(
              new MigratedField.Example(
                  migrated.id(),
                  AnyValue.of(read(migration, old)),
                  AnyValue.of(FieldValues.write(value))));
        }
      }
    }
  }

  List<MigratedField> fields() {
    return counts.entrySet().stream()
        .map(
            count ->
                new MigratedField(
                    count.getKey(),
                    count.getValue(),
                    examples.getOrDefault(count.getKey(), List.of())))
        .toList();
  }

  /** The old instance's own values that the migration replaces or reads. */
  private ObjectNode read(FieldMigration migration, @Nullable Row old) {
    ObjectNode values = Json.object();
    for (Field field : old == null ? List.<Field>of() : old.entity().fieldsAsAuthored()) {
      boolean read =
          field.equals(migration.was())
              || (migration instanceof FieldMigration.Evaluated evaluated
                  && evaluated.expression().pathsFrom("old").stream()
                      .anyMatch(path -> path.get(0).equals(field.name())));
      if (read
          && evolution
              .current()
              .blueprint()
              .personal()
              .subjects(requireNonNull(old).entity(), field)
              .isEmpty()) {
        values.set(field.name(), FieldValues.write(old.get(field)));
      }
    }
    return values;
  }
}
