package dev.docket.state;

import dev.docket.blueprint.UniqueKey;
import dev.docket.blueprint.Values;
import dev.docket.json.CanonicalJson;
import dev.docket.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/** What a unique key compares: a digest, since an index cannot hold long text. */
public final class UniqueValue {
  private UniqueValue() {}

  /** Null if the row is deleted or any of the key's values is absent. */
  public static @Nullable String digest(Row row, UniqueKey key) {
    ArrayNode parts = Json.array();
    for (String name : key.fields()) {
      Object value = row.get(row.entity().field(name));
      if (value == null) {
        return null;
      }
      parts.add(
          Values.write(
              key.caseInsensitive() && value instanceof String text ? Folding.fold(text) : value));
    }
    return CanonicalJson.digest(parts);
  }
}
