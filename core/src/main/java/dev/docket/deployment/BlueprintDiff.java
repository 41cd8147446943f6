package dev.docket.deployment;

import dev.docket.internal.json.ExactJson;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What differs between two programs, by declaration.
 *
 * @param added tokens, sorted; what is inside an added or removed declaration is not listed again
 * @param edits each key of a changed declaration that differs
 */
public record BlueprintDiff(
    List<String> added, List<String> removed, List<String> changed, List<Edit> edits) {
  /** One key's old and new value. Either is null where the key is absent. */
  public record Edit(
      String token,
      String key,
      @ExactJson @Nullable JsonNode before,
      @ExactJson @Nullable JsonNode after) {}

  /** A line for each difference. Values are shown as JSON, so that no text can pass for a line. */
  public List<String> render() {
    List<String> lines = new ArrayList<>();
    added.forEach(token -> lines.add("+ " + token));
    removed.forEach(token -> lines.add("- " + token));
    edits.forEach(
        edit ->
            lines.add(
                "~ %s  %s: %s -> %s"
                    .formatted(
                        edit.token(), edit.key(), shown(edit.before()), shown(edit.after()))));
    return lines;
  }

  private static String shown(@Nullable JsonNode value) {
    return value == null ? "(none)" : Json.text(value);
  }
}
