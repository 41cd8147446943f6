package dev.docket.internal.cli.load;

import dev.docket.blueprint.UniqueKey;
import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.io.CommandFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The manifest's entries for an entity that is being loaded.
 *
 * @param action what each row becomes: its {@code create}, its {@code import}, or that of {@code
 *     --action}
 * @param update its {@code update} or its {@code importRefs}; null unless the caller may take it
 * @param projections the entity's projections that the caller may read
 */
public record LoadTarget(
    EntityEntry entity,
    ActionEntry action,
    @Nullable ActionEntry update,
    List<ProjectionEntry> projections) {
  public static LoadTarget find(ManifestLookup manifest, String written, boolean imports) {
    EntityEntry entity = manifest.entity(written);
    String identity = entity.entity() + ".identity.";
    ActionEntry create =
        imports
            ? manifest
                .permittedAction(identity + ActionDeclaration.IMPORT)
                .filter(action -> action.kind().equals("create"))
                .orElseThrow(
                    () ->
                        new CommandFailure(
                            "None of your roles may import %s. The entity lists those that may under 'import'."
                                .formatted(entity.entity())))
            : manifest.action(identity + "create");
    return new LoadTarget(
        entity,
        create,
        manifest
            .permittedAction(identity + (imports ? ActionDeclaration.IMPORT_REFS : "update"))
            .orElse(null),
        manifest.readableProjections(entity));
  }

  /** For {@code --action}. With its entity given, an action needs no prefix. */
  static LoadTarget ofAction(ManifestLookup manifest, @Nullable String entityName, String written) {
    String prefix = entityName == null ? "" : manifest.entity(entityName).entity() + ".";
    boolean isLocal =
        entityName != null
            && manifest.manifest().actions().stream()
                .anyMatch(
                    action ->
                        action.action().startsWith(prefix)
                            && Stream.of(action.name(), action.facet() + "." + action.name())
                                .anyMatch(written::equalsIgnoreCase));
    ActionEntry action = manifest.action(isLocal ? prefix + written : written);
    if (!action.action().startsWith(prefix)) {
      throw manifest
          .terminal()
          .usageError("%s is no action of %s.".formatted(action.action(), entityName));
    }
    EntityEntry entity = manifest.entity(action.entity());
    return new LoadTarget(entity, action, null, manifest.readableProjections(entity));
  }

  public String name() {
    return entity.entity();
  }

  boolean imports() {
    return action.name().equals(ActionDeclaration.IMPORT);
  }

  List<ColumnTarget> inputs() {
    return action.inputs().stream().map(ColumnTarget::of).toList();
  }

  boolean creates() {
    return action.kind().equals("create");
  }

  /**
   * The fields that are unique by themselves, and so can name a row's instance in place of its id.
   */
  List<ColumnTarget> keys() {
    return entity.fields().stream()
        .filter(field -> !creates() && uniqueKey(field.name()).isPresent())
        .map(ColumnTarget::of)
        .toList();
  }

  Optional<UniqueKey> uniqueKey(String field) {
    return entity.unique().stream().filter(key -> key.fields().equals(List.of(field))).findFirst();
  }

  boolean takes(String name) {
    return action.inputs().stream().anyMatch(input -> input.name().equals(name));
  }

  /** Whether the row can be created without the input, and an update can then set it. */
  boolean canSetLater(String name) {
    return update != null
        && update.inputs().stream().anyMatch(input -> input.name().equals(name))
        && inputs().stream().noneMatch(input -> input.name().equals(name) && input.mustBeGiven());
  }

  /** The inputs whose defaults an update must clear. An import takes null itself. */
  List<String> clearedLater(RowSpool.Entry entry) {
    JsonNode payload = entry.payload();
    return imports()
        ? List.of()
        : payload.propertyNames().stream().filter(name -> payload.path(name).isNull()).toList();
  }

  List<String> personalInputs() {
    return action.inputs().stream()
        .filter(input -> !input.personal().isEmpty())
        .map(InputEntry::name)
        .toList();
  }

  /** Whether the input is a computed field's, which an import keeps only if it arrives frozen. */
  boolean isComputed(String input) {
    return imports()
        && entity.fields().stream()
            .anyMatch(field -> field.name().equals(input) && field.computed());
  }

  /** Whether the payload fills a unique key. */
  boolean hasUniqueKey(JsonNode payload) {
    return entity.unique().stream()
        .anyMatch(key -> key.fields().stream().allMatch(payload::hasNonNull));
  }

  /** The entity that each ref input points to. */
  Map<String, String> references() {
    Map<String, String> references = new LinkedHashMap<>();
    for (InputEntry input : action.inputs()) {
      if (input.shape().to() != null) {
        references.put(input.name(), input.shape().to());
      }
    }
    return references;
  }
}
