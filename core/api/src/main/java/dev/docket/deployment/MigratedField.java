package dev.docket.deployment;

import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values that a deployment gives to one field of existing instances.
 *
 * @param count how many instances get a value that they did not have, or are frozen, in all tenants
 * @param examples the first few of them in the caller's own tenant. A personal field has none
 */
public record MigratedField(String token, long count, List<Example> examples) {
  public static final int MAX_EXAMPLES = 5;

  /**
   * One instance.
   *
   * @param before the values that the migration replaces or reads, by field name
   */
  public record Example(String id, AnyValue before, AnyValue after) {}

  public List<String> render() {
    return Stream.concat(
            Stream.of(
                token + ": " + count + (count == 1 ? " instance changes" : " instances change")),
            examples.stream()
                .map(
                    each ->
                        "  "
                            + Json.text(each.id())
                            + ": "
                            + Json.text(each.before())
                            + " -> "
                            + Json.text(each.after())))
        .toList();
  }
}
