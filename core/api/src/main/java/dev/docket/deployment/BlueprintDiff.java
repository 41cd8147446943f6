package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two programs, by declaration.
 *
 * @param added tokens, sorted, with those of the declarations inside them
 * @param removed likewise, with what is newly retired
 * @param renamed what is inside a renamed declaration is not listed again
 * @param edits each key of a changed declaration that differs
 * @param hidden counted when the data was checked, and so not in the history of deployments
 */
public record BlueprintDiff(
    List<String> added,
    List<String> removed,
    List<Rename> renamed,
    List<String> changed,
    List<Edit> edits,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Hidden> hidden) {

  public BlueprintDiff {
    renamed = Objects.requireNonNullElse(renamed, List.of());
    hidden = Objects.requireNonNullElse(hidden, List.of());
  }

  /** A declaration's old and new token. A choice's is its field's token, a dot and the choice. */
  public record Rename(String from, String to) {}

  /**
   * How much data a retired or removed declaration holds, in all tenants.
   *
   * @param kind {@code instance} for an entity, and {@code value} for a field
   */
  public record Hidden(String token, String kind, long count) {}

  /** One key's old and new value. Either is null where the key is absent. */
  public record Edit(
      String token,
      String key,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue before,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue after) {}

  /** A line for each difference. Values are shown as JSON, so that no text can pass for a line. */
  public List<String> render() {
    List<String> lines = new ArrayList<>();
    added.forEach(token -> lines.add("+ " + token));
    removed.forEach(token -> lines.add("- " + token));
    renamed.forEach(
        rename ->
            lines.add(
                "> %s  renamed from %s".formatted(escaped(rename.to()), escaped(rename.from()))));
    edits.forEach(
        edit ->
            lines.add(
                "~ %s  %s: %s -> %s"
                    .formatted(
                        edit.token(), edit.key(), shown(edit.before()), shown(edit.after()))));
    hidden.forEach(
        each ->
            lines.add(
                String.format(
                    Locale.ROOT,
                    "%s: hides %,d %s%s",
                    each.token(),
                    each.count(),
                    each.kind(),
                    each.count() == 1 ? "" : "s")));
    return lines;
  }

  /** A choice may hold any character. */
  private static String escaped(String token) {
    String quoted = Json.text(token);
    return quoted.substring(1, quoted.length() - 1);
  }

  private static String shown(@Nullable AnyValue value) {
    return value == null ? "(none)" : Json.text(value);
  }
}
