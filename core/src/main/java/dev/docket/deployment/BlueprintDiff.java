package dev.docket.deployment;

import dev.docket.internal.json.ExactJson;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
  /** The keys whose members are checks, where order counts. */
  static final Set<String> ORDERED = Set.of("rules", "guards", "invariants", "evidence");

  /** The keys whose members are declarations. */
  private static final Set<String> DECLARING =
      Set.of(
          "config",
          "modules",
          "errors",
          "policies",
          "entities",
          "facets",
          "fields",
          "actions",
          "projections",
          "guards",
          "invariants",
          "rules",
          "evidence",
          "effects",
          "emit");

  private static final String PROGRAM = "blueprint";

  /** One key's old and new value. Either is null where the key is absent. */
  public record Edit(
      String token,
      String key,
      @ExactJson @Nullable JsonNode before,
      @ExactJson @Nullable JsonNode after) {}

  /** From two programs' sources. */
  public static BlueprintDiff between(JsonNode before, JsonNode after) {
    var diff =
        new BlueprintDiff(new ArrayList<>(), new ArrayList<>(), List.of(), new ArrayList<>());
    diff.compare("", before, after);
    return new BlueprintDiff(
        diff.added.stream().sorted().toList(),
        diff.removed.stream().sorted().toList(),
        diff.edits.stream().map(Edit::token).distinct().sorted().toList(),
        diff.edits.stream()
            .sorted(Comparator.comparing(Edit::token).thenComparing(Edit::key))
            .toList());
  }

  /** A line for each difference. Values are shown as JSON, so that no text can pass for a line. */
  public List<String> render() {
    List<String> lines = new ArrayList<>();
    added.forEach(token -> lines.add("+ " + token));
    removed.forEach(token -> lines.add("- " + token));
    edits.forEach(
        edit ->
            lines.add(
                "~ "
                    + edit.token()
                    + "  "
                    + edit.key()
                    + ": "
                    + shown(edit.before())
                    + " -> "
                    + shown(edit.after())));
    return lines;
  }

  private static String shown(@Nullable JsonNode value) {
    return value == null ? "(none)" : Json.text(value);
  }

  private void compare(String token, JsonNode before, JsonNode after) {
    for (String key : names(before, after)) {
      JsonNode was = before.path(key);
      JsonNode now = after.path(key);
      if (DECLARING.contains(key)
          && (was.isObject() || was.isMissingNode())
          && (now.isObject() || now.isMissingNode())) {
        compareDeclarations(token, key, was, now);
      } else if (!was.equals(BlueprintDiff::compareScalars, now)) {
        edits.add(
            new Edit(token.isEmpty() ? PROGRAM : token, key, before.get(key), after.get(key)));
      }
    }
  }

  private void compareDeclarations(String token, String key, JsonNode before, JsonNode after) {
    String prefix = !token.isEmpty() ? token + "." : key.equals("modules") ? "" : key + ".";
    for (String name : names(before, after)) {
      if (!before.has(name)) {
        added.add(prefix + name);
      } else if (!after.has(name)) {
        removed.add(prefix + name);
      } else {
        compare(prefix + name, before.path(name), after.path(name));
      }
    }
    List<String> wasOrder = before.propertyNames().stream().filter(after::has).toList();
    List<String> nowOrder = after.propertyNames().stream().filter(before::has).toList();
    if (ORDERED.contains(key) && !wasOrder.equals(nowOrder)) {
      edits.add(new Edit(token, "order of " + key, Json.tree(wasOrder), Json.tree(nowOrder)));
    }
  }

  private static Set<String> names(JsonNode before, JsonNode after) {
    Set<String> names = new LinkedHashSet<>(before.propertyNames());
    names.addAll(after.propertyNames());
    return names;
  }

  private static int compareScalars(JsonNode left, JsonNode right) {
    return left.isNumber() && right.isNumber()
        ? left.decimalValue().compareTo(right.decimalValue())
        : left.equals(right) ? 0 : 1;
  }
}
