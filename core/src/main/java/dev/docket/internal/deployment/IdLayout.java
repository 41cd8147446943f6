package dev.docket.internal.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The ids that events use in place of names. A rename keeps its id and no id is used twice, so no
 * later program can change what an event means.
 *
 * @param entities by full name
 * @param nextId the first id not yet given to any entity or field
 * @param names the {@link NameTable} of each scope in which something has been renamed
 * @param restores the generation that this deployment rolled back to, if it did
 */
public record IdLayout(
    Map<String, EntityIds> entities,
    int nextId,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Map<String, String>> names,
    @Nullable Long restores) {
  public static final IdLayout EMPTY = new IdLayout(Map.of(), 1, Map.of(), null);

  /** An entity's id, and its fields by name. */
  public record EntityIds(int id, Map<String, FieldId> fields) {}

  /**
   * A field's id.
   *
   * @param backfill its value on instances that were created before it was added
   * @param migration the {@link MigrationPart} that gave such instances values of their own
   * @param formerIds those that it had before it was migrated or became computed, oldest first
   * @param expressions each {@code migrate} that has given it values, oldest first
   * @param inherits a retired id whose values count wherever this one has none
   */
  public record FieldId(
      int id,
      @Nullable JsonNode backfill,
      @Nullable String migration,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> formerIds,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> expressions,
      @Nullable FieldId inherits) {

    public static FieldId of(int id) {
      return new FieldId(id, null, null, List.of(), List.of(), null);
    }

    /** The first id that the field had, which identifies it in every program. */
    public int firstId() {
      return formerIds.isEmpty() ? id : formerIds.get(0);
    }

    FieldId withBackfill(@Nullable JsonNode value) {
      return new FieldId(id, value, migration, formerIds, expressions, inherits);
    }

    FieldId withExpressions(List<String> applied) {
      return new FieldId(id, backfill, migration, formerIds, applied, inherits);
    }

    FieldId inheriting(@Nullable FieldId retired) {
      return new FieldId(id, backfill, migration, formerIds, expressions, retired);
    }

    FieldId filledBy(String by) {
      return new FieldId(id, backfill, by, formerIds, expressions, inherits);
    }
  }

  NameTable names(String scope) {
    return new NameTable(names.getOrDefault(scope, Map.of()));
  }

  /** The ids and backfills alone, which follow from the programs in every format version. */
  public IdLayout assignments() {
    return withFields(field -> FieldId.of(field.id()).withBackfill(field.backfill()));
  }

  IdLayout withFields(UnaryOperator<FieldId> change) {
    Map<String, EntityIds> changed = new TreeMap<>();
    entities.forEach(
        (name, entity) -> {
          Map<String, FieldId> fields = new TreeMap<>(entity.fields());
          fields.replaceAll((field, id) -> change.apply(id));
          changed.put(name, new EntityIds(entity.id(), fields));
        });
    return new IdLayout(changed, nextId, names, restores);
  }
}
