package dev.docket.internal.cli.load;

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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The manifest's entries for an entity that is being loaded.
 *
 * @param create its {@code create} or its {@code import}
 * @param update its {@code update} or its {@code importRefs}; null unless the caller may take it
 * @param projections the entity's projections that the caller may read
 */
public record LoadTarget(
    EntityEntry entity,
    ActionEntry create,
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

  public String name() {
    return entity.entity();
  }

  boolean imports() {
    return create.name().equals(ActionDeclaration.IMPORT);
  }

  List<ColumnTarget> inputs() {
    return create.inputs().stream().map(ColumnTarget::of).toList();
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
    return create.inputs().stream()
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
    for (InputEntry input : create.inputs()) {
      if (input.shape().to() != null) {
        references.put(input.name(), input.shape().to());
      }
    }
    return references;
  }
}
