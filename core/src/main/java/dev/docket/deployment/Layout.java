package dev.docket.deployment;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The ids that events use in place of names. A rename keeps its id and no id is used twice, so no
 * later program can change what an event means.
 *
 * @param entities by full name
 * @param nextId the first id not yet given to any entity or field
 */
public record Layout(Map<String, EntityIds> entities, int nextId) {
  public static final Layout EMPTY = new Layout(Map.of(), 1);

  /** An entity's id, and its fields by name. */
  public record EntityIds(int id, Map<String, FieldId> fields) {}

  /**
   * A field's id.
   *
   * @param backfill its value on instances that were created before it was added
   */
  public record FieldId(int id, @Nullable JsonNode backfill) {}
}
