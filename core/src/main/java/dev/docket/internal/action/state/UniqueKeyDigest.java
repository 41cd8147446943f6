package dev.docket.internal.action.state;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/**
 * Computes the digest by which the values of a unique key are compared. An index cannot hold long
 * text, so it holds this.
 */
public final class UniqueKeyDigest {
  private UniqueKeyDigest() {}

  /** The digest under the latest version of the language. */
  public static @Nullable String digest(Row row, UniqueKey key) {
    return digest(row, key, LanguageVersion.LATEST);
  }

  /** Null if the row is deleted, or any of the key's values is absent or empty text. */
  public static @Nullable String digest(Row row, UniqueKey key, LanguageVersion language) {
    ArrayNode parts = Json.array();
    for (String name : key.fields()) {
      Field field = row.entity().field(name);
      Object value = row.get(field);
      if (value instanceof String text) {
        value = comparableText(text, field, key, language);
      }
      if (value == null) {
        return null;
      }
      parts.add(FieldValues.write(value));
    }
    return CanonicalJson.digest(parts);
  }

  /** Refs are not normalised, since two spellings of an id can name two instances. */
  private static @Nullable String comparableText(
      String text, Field field, UniqueKey key, LanguageVersion language) {
    if (!language.isAtLeast(LanguageVersion.V2) || field.type() instanceof FieldType.Ref) {
      return key.caseInsensitive() ? CaseFolding.foldWithoutComposing(text) : text;
    }
    if (text.isEmpty()) {
      return null;
    }
    return key.caseInsensitive() ? CaseFolding.fold(text) : UnicodeText.compose(text);
  }
}
