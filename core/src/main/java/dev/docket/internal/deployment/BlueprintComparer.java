package dev.docket.internal.deployment;

import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.BlueprintDiff.Edit;
import dev.docket.deployment.BlueprintDiff.Rename;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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
          "schedules",
          "functions",
          "inbound",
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

  private final JsonNode before;
  private final JsonNode after;
  private final DeclarationOrigins origins;

  /** The earlier declarations that have a successor. */
  private final Set<SourcePath> continued;

  private final List<String> added = new ArrayList<>();
  private final List<String> removed = new ArrayList<>();
  private final List<Rename> renamed = new ArrayList<>();
  private final List<Edit> edits = new ArrayList<>();
  private final List<Edit> functionEdits = new ArrayList<>();

  private BlueprintComparer(DeploymentJournal before, DeploymentJournal after) {
    this.before = before.blueprint();
    this.after = after.blueprint();
    origins = new DeclarationOrigins(before, after);
    continued = new HashSet<>(origins.all().values());
    renamed.addAll(origins.choices());
  }

  public static BlueprintDiff diff(
      DeploymentJournal before, DeploymentJournal after, List<BlueprintDiff.Hidden> hidden) {
    var found = new BlueprintComparer(before, after);
    found.compare(SourcePath.ROOT, SourcePath.ROOT, false);
    found.findRemoved(SourcePath.ROOT);
    found.addCallers();
    return new BlueprintDiff(
        found.added.stream().sorted().toList(),
        found.removed.stream().sorted().toList(),
        found.renamed.stream()
            .sorted(Comparator.comparing(Rename::to).thenComparing(Rename::from))
            .toList(),
        found.edits.stream().map(Edit::token).distinct().sorted().toList(),
        found.edits.stream()
            .sorted(Comparator.comparing(Edit::token).thenComparing(Edit::key))
            .toList(),
        hidden);
  }

  /** The key that asks for a rename is no edit of its own. */
  private void compare(@Nullable SourcePath old, SourcePath path, boolean isRenamed) {
    JsonNode was = old == null ? Json.object() : old.in(before);
    JsonNode now = path.in(after);
    int earlierEdits = edits.size();
    for (String key : names(was, now)) {
      if (declares(was, key) && declares(now, key)) {
        compareDeclarations(old, path, key);
      } else if (old != null && key.equals("templates")) {
        compareTemplates(path, was.path(key), now.path(key));
      } else if (old != null
          && !was.path(key).equals(BlueprintComparer::compareScalars, now.path(key))
          && !(key.equals("renamedFrom") && isRenamed)
          && !(key.equals("renamedChoices") && renamesChoices(path))) {
        edits.add(
            new Edit(
                path.token(),
                key,
                AnyValue.ofNullable(was.get(key)),
                AnyValue.ofNullable(now.get(key))));
      }
    }
    if (path.key().equals("functions")) {
      compareOrder(path, "params", was.path("params"), now.path("params"));
      functionEdits.addAll(edits.subList(earlierEdits, edits.size()));
    }
  }

  /** An edit of a function is also one of each declaration that calls it. */
  private void addCallers() {
    Map<String, Set<String>> callers = functionEdits.isEmpty() ? Map.of() : Linker.callers(after);
    for (Edit edit : functionEdits) {
      callers.getOrDefault(edit.token(), Set.of()).stream()
          .filter(caller -> !added.contains(caller))
          .map(
              caller ->
                  new Edit(
                      caller,
                      edit.key() + " of " + edit.token() + "()",
                      edit.before(),
                      edit.after()))
          .forEach(edits::add);
    }
  }

  private void compareTemplates(SourcePath module, JsonNode was, JsonNode now) {
    for (String name : names(was, now)) {
      if (!was.path(name).equals(now.path(name))) {
        edits.add(
            new Edit(
                module.token(),
                "templates." + name,
                AnyValue.ofNullable(was.get(name)),
                AnyValue.ofNullable(now.get(name))));
      }
    }
  }

  private void compareDeclarations(@Nullable SourcePath old, SourcePath parent, String key) {
    JsonNode was = old == null ? Json.object() : old.in(before).path(key);
    JsonNode now = parent.in(after).path(key);
    Map<String, SourcePath> siblings = old == null ? Map.of() : pairByName(old, parent, key);
    for (String name : now.propertyNames()) {
      SourcePath path = parent.child(key, name);
      SourcePath origin = origins.all().getOrDefault(path, siblings.get(name));
      if (origin != null && isRetired(now.path(name)) && !isRetired(origin.in(before))) {
        continue;
      }
      if (origin != null) {
        continued.add(origin);
      }
      if (origin == null || (isRetired(origin.in(before)) && !isRetired(now.path(name)))) {
        added.add(path.token());
        compare(null, path, false);
        continue;
      }
      boolean isRenamed = old == null || !origin.equals(old.child(key, name));
      if (isRenamed) {
        renamed.add(new Rename(origin.token(), path.token()));
      }
      compare(origin, path, isRenamed);
    }
    if (ORDERED.contains(key)) {
      compareOrder(parent, key, was, now);
    }
  }

  private void compareOrder(SourcePath parent, String key, JsonNode was, JsonNode now) {
    List<String> wasOrder = was.propertyNames().stream().filter(now::has).toList();
    List<String> nowOrder = now.propertyNames().stream().filter(was::has).toList();
    if (!wasOrder.equals(nowOrder)) {
      edits.add(
          new Edit(
              parent.token(), "order of " + key, AnyValue.of(wasOrder), AnyValue.of(nowOrder)));
    }
  }

  /** Pairs the declarations that have no origin in the layouts, such as rules and collections. */
  private Map<String, SourcePath> pairByName(SourcePath old, SourcePath parent, String key) {
    record Declared(SourcePath path, @Nullable String renamedFrom) {}
    Map<String, Declared> was = new HashMap<>();
    Map<String, Declared> now = new HashMap<>();
    old.in(before)
        .path(key)
        .forEachEntry(
            (name, body) ->
                was.put(
                    name,
                    new Declared(
                        old.child(key, name), body.path("renamedFrom").stringValue(null))));
    parent
        .in(after)
        .path(key)
        .forEachEntry(
            (name, body) ->
                now.put(
                    name,
                    new Declared(
                        parent.child(key, name), body.path("renamedFrom").stringValue(null))));
    was.values().removeIf(each -> continued.contains(each.path()));
    now.values().removeIf(each -> origins.all().containsKey(each.path()));
    Map<String, SourcePath> pairs = new HashMap<>();
    RenameResolver.predecessors(was, now, Declared::renamedFrom)
        .forEach((name, origin) -> pairs.put(name, origin.path()));
    return pairs;
  }

  private void findRemoved(SourcePath parent) {
    JsonNode declaration = parent.in(before);
    for (String key : DECLARING) {
      for (String name : declaration.path(key).propertyNames()) {
        SourcePath path = parent.child(key, name);
        if (!continued.contains(path)) {
          removed.add(path.token());
        }
        findRemoved(path);
      }
    }
  }

  private boolean renamesChoices(SourcePath field) {
    return origins.choices().stream()
        .anyMatch(rename -> rename.to().startsWith(field.token() + "."));
  }

  private static boolean declares(JsonNode declaration, String key) {
    return DECLARING.contains(key)
        && (declaration.path(key).isObject() || !declaration.hasNonNull(key));
  }

  private static boolean isRetired(JsonNode declaration) {
    return declaration.path("retired").booleanValue(false);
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
