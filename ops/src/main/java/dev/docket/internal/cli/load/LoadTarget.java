package dev.docket.internal.cli.load;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ManifestLookup;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The manifest's entries for the entity that is being loaded.
 *
 * @param update null unless the caller may take that action
 * @param projections the entity's projections that the caller may read
 */
record LoadTarget(
    EntityEntry entity,
    ActionEntry create,
    @Nullable ActionEntry update,
    List<ProjectionEntry> projections) {
  static LoadTarget find(ManifestLookup manifest, String written) {
    EntityEntry entity = manifest.entity(written);
    return new LoadTarget(
        entity,
        manifest.action(entity.entity() + ".identity.create"),
        manifest.permittedAction(entity.entity() + ".identity.update").orElse(null),
        manifest.readableProjections(entity));
  }

  String name() {
    return entity.entity();
  }

  List<ColumnTarget> inputs() {
    return create.inputs().stream().map(ColumnTarget::of).toList();
  }

  /** Whether {@code create} can go without the input, and {@code update} can then set it. */
  boolean canSetLater(String name) {
    return update != null
        && update.inputs().stream().anyMatch(input -> input.name().equals(name))
        && inputs().stream().noneMatch(input -> input.name().equals(name) && input.mustBeGiven());
  }

  List<String> personalInputs() {
    return create.inputs().stream()
        .filter(input -> !input.personal().isEmpty())
        .map(InputEntry::name)
        .toList();
  }

  /** Whether the payload fills a unique key. */
  boolean hasUniqueKey(JsonNode payload) {
    return entity.unique().stream()
        .anyMatch(key -> key.fields().stream().allMatch(payload::hasNonNull));
  }

  /** Names the ref inputs that point to the entity itself, or those that point to others. */
  List<String> references(boolean toItself) {
    return create.inputs().stream()
        .filter(
            input -> input.shape().to() != null && name().equals(input.shape().to()) == toItself)
        .map(InputEntry::name)
        .toList();
  }
}
