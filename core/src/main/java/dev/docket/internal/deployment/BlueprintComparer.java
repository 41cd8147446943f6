package dev.docket.internal.deployment;

import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.BlueprintDiff.Edit;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Compares the sources of two programs, declaration by declaration. */
public final class BlueprintComparer {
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

  private final List<String> added = new ArrayList<>();
  private final List<String> removed = new ArrayList<>();
  private final List<Edit> edits = new ArrayList<>();

  private BlueprintComparer() {}

  public static BlueprintDiff diff(JsonNode before, JsonNode after) {
    var found = new BlueprintComparer();
    found.compare("", before, after);
    return new BlueprintDiff(
        found.added.stream().sorted().toList(),
        found.removed.stream().sorted().toList(),
        found.edits.stream().map(Edit::token).distinct().sorted().toList(),
        found.edits.stream()
            .sorted(Comparator.comparing(Edit::token).thenComparing(Edit::key))
            .toList());
  }

  private void compare(String token, JsonNode before, JsonNode after) {
    for (String key : names(before, after)) {
      JsonNode was = before.path(key);
      JsonNode now = after.path(key);
      if (DECLARING.contains(key)
          && (was.isObject() || was.isMissingNode())
          && (now.isObject() || now.isMissingNode())) {
        compareDeclarations(token, key, was, now);
      } else if (!was.equals(BlueprintComparer::compareScalars, now)) {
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
