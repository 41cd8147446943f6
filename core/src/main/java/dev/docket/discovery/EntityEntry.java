package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.discovery.VisibilityFilter;
import dev.docket.internal.json.ExactJson;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An entity, with its fields facet by facet in the order written, the identity facet's first.
 *
 * @param title the field that names an instance
 */
public record EntityEntry(
    String entity,
    String module,
    String label,
    @Nullable String title,
    List<FacetEntry> facets,
    List<FieldEntry> fields,
    List<CollectionEntry> collections,
    List<UniqueKey> unique) {
  /** A facet, and the enum field that is its lifecycle. */
  public record FacetEntry(String name, @Nullable String lifecycle) {}

  /** A value that each instance has, beside {@code id} and {@code version}. */
  public record FieldEntry(
      String name,
      String label,
      @JsonUnwrapped TypeEntry shape,
      @Nullable String hint,
      @Nullable String format,
      String facet,
      boolean required,
      boolean immutable,
      boolean computed,
      @JsonProperty("default") @ExactJson @Nullable JsonNode defaultValue,
      String token) {}

  /** Related rows: the instances of {@code of} whose ref {@code by} names this one. */
  public record CollectionEntry(String name, String label, String of, String by) {}

  public static EntityEntry describe(Entity entity, VisibilityFilter visibility) {
    String name = entity.name();
    return new EntityEntry(
        name,
        entity.module(),
        entity.label(),
        seen(name, entity.title(), visibility),
        entity.facets().values().stream()
            .sorted(Comparator.comparing(Facet::name, identityFirst()))
            .map(facet -> new FacetEntry(facet.name(), seen(name, facet.lifecycle(), visibility)))
            .toList(),
        entity.slots().stream()
            .filter(field -> !field.hidden() && visibility.shows(name, field.name()))
            .sorted(
                Comparator.comparing(Field::facet, identityFirst())
                    .thenComparingInt(field -> field.presentation().order()))
            .map(EntityEntry::describe)
            .toList(),
        entity.collections().values().stream()
            .filter(collection -> visibility.shows(collection.of(), collection.by()))
            .map(EntityEntry::describe)
            .toList(),
        entity.uniqueKeys().stream()
            .filter(key -> key.fields().stream().allMatch(field -> visibility.shows(name, field)))
            .toList());
  }

  private static FieldEntry describe(Field field) {
    return new FieldEntry(
        field.name(),
        field.presentation().label(),
        TypeEntry.describe(field.type()),
        field.presentation().hint(),
        field.presentation().format(),
        field.facet(),
        field.required(),
        field.immutable(),
        !field.isStored(),
        TypeEntry.written(field.defaultValue()),
        field.token());
  }

  private static CollectionEntry describe(CollectionField collection) {
    return new CollectionEntry(
        collection.name(), collection.presentation().label(), collection.of(), collection.by());
  }

  private static @Nullable String seen(
      String entity, @Nullable String field, VisibilityFilter visibility) {
    return field != null && visibility.shows(entity, field) ? field : null;
  }

  private static Comparator<String> identityFirst() {
    return Comparator.comparing((String facet) -> !facet.equals("identity"))
        .thenComparing(Comparator.naturalOrder());
  }
}
