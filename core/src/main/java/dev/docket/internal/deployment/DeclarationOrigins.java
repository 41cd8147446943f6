package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.BlueprintDiff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Finds where each module, entity, facet, field and action of one deployment stood in an earlier
 * one's source. It goes by their layouts, so it agrees with what happened to the data.
 */
final class DeclarationOrigins {
  private final DeploymentJournal before;
  private final DeploymentJournal after;
  private final Map<SourcePath, SourcePath> origins = new HashMap<>();
  private final List<BlueprintDiff.Rename> choices = new ArrayList<>();

  DeclarationOrigins(DeploymentJournal before, DeploymentJournal after) {
    this.before = before;
    this.after = after;
    for (String module : after.blueprint().path("modules").propertyNames()) {
      formerName(NameTable.MODULES, module)
          .ifPresent(
              was ->
                  pair(
                      SourcePath.ROOT.child("modules", module),
                      SourcePath.ROOT.child("modules", was)));
    }
    Map<Integer, String> formerNames = new HashMap<>();
    before.layout().entities().forEach((name, ids) -> formerNames.put(ids.id(), name));
    after
        .layout()
        .entities()
        .forEach(
            (name, ids) ->
                Optional.ofNullable(formerNames.get(ids.id()))
                    .ifPresent(was -> pairEntity(name, was, ids.id())));
  }

  /** By the later declaration. */
  Map<SourcePath, SourcePath> all() {
    return origins;
  }

  /** The renamed choices of fields, each after its field's token. */
  List<BlueprintDiff.Rename> choices() {
    return choices;
  }

  private void pairEntity(String name, String formerName, int id) {
    SourcePath entity = SourcePath.ofEntity(name);
    SourcePath old = SourcePath.ofEntity(formerName);
    pair(entity, old);
    entity
        .in(after.blueprint())
        .path("facets")
        .forEachEntry(
            (facet, body) -> {
              formerName(NameTable.facets(id), facet)
                  .ifPresent(was -> pair(entity.child("facets", facet), old.child("facets", was)));
              for (String action : body.path("actions").propertyNames()) {
                String local = facet + "." + action;
                formerName(NameTable.actions(id), local)
                    .ifPresent(
                        was ->
                            pair(
                                entity.descend("facets", "actions", local),
                                old.descend("facets", "actions", was)));
              }
            });
    Map<Integer, SourcePath> oldFields = new HashMap<>();
    fields(before, formerName).forEach((path, ids) -> oldFields.put(ids.firstId(), path));
    fields(after, name)
        .forEach(
            (path, ids) ->
                Optional.ofNullable(oldFields.get(ids.firstId()))
                    .ifPresent(was -> pairField(path, was, NameTable.choices(ids))));
  }

  private void pairField(SourcePath field, SourcePath old, String scope) {
    pair(field, old);
    List<String> former = choicesOf(old.in(before.blueprint()));
    for (String choice : choicesOf(field.in(after.blueprint()))) {
      for (String was : formerNames(scope, choice)) {
        if (!was.equals(choice) && (former.isEmpty() || former.contains(was))) {
          choices.add(
              new BlueprintDiff.Rename(old.token() + "." + was, field.token() + "." + choice));
        }
      }
    }
  }

  /** Those that the entity declares itself, and not through a reusable facet. */
  private static Map<SourcePath, IdLayout.FieldId> fields(DeploymentJournal program, String name) {
    SourcePath entity = SourcePath.ofEntity(name);
    Map<SourcePath, IdLayout.FieldId> found = new HashMap<>();
    for (String facet : entity.in(program.blueprint()).path("facets").propertyNames()) {
      requireNonNull(program.layout().entities().get(name))
          .fields()
          .forEach(
              (field, ids) -> {
                SourcePath path = entity.child("facets", facet).child("fields", field);
                if (!path.in(program.blueprint()).isMissingNode()) {
                  found.put(path, ids);
                }
              });
    }
    return found;
  }

  private static List<String> choicesOf(JsonNode field) {
    return field.path("choices").valueStream().map(JsonNode::asString).toList();
  }

  private void pair(SourcePath path, SourcePath old) {
    if (!old.in(before.blueprint()).isMissingNode()) {
      origins.put(path, old);
    }
  }

  private Optional<String> formerName(String scope, String name) {
    return formerNames(scope, name).stream().findFirst();
  }

  private List<String> formerNames(String scope, String name) {
    return after.layout().names(scope).translate(name, before.layout().names(scope));
  }
}
