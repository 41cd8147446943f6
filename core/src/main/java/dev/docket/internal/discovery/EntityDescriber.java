package dev.docket.internal.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.EntityEntry.CollectionEntry;
import dev.docket.discovery.EntityEntry.FacetEntry;
import dev.docket.discovery.EntityEntry.FieldEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.discovery.ProjectionEntry.Order;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.blueprint.query.GroupChecker;
import dev.docket.query.GroupKey;
import dev.docket.query.QueryField;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a manifest's entries for entities and their projections. */
record EntityDescriber(EffectiveBlueprint program, VisibilityFilter visibility) {
  private static final Comparator<String> IDENTITY_FIRST =
      Comparator.comparing((String facet) -> !facet.equals("identity"))
          .thenComparing(Comparator.naturalOrder());

  EntityEntry describe(Entity entity) {
    String name = entity.name();
    return new EntityEntry(
        name,
        entity.module(),
        entity.label(),
        ifShown(name, entity.title()),
        formerName(entity),
        entity.facets().values().stream()
            .sorted(Comparator.comparing(Facet::name, IDENTITY_FIRST))
            .map(facet -> new FacetEntry(facet.name(), ifShown(name, facet.lifecycle())))
            .toList(),
        entity.slots().stream()
            .filter(field -> !field.hidden() && visibility.shows(name, field.name()))
            .sorted(
                Comparator.comparing(Field::facet, IDENTITY_FIRST)
                    .thenComparingInt(field -> field.presentation().order()))
            .map(field -> field(entity, field))
            .toList(),
        entity.collections().values().stream()
            .filter(
                collection ->
                    collection
                        .selecting()
                        .allMatch(
                            field ->
                                field.equals("id") || visibility.shows(collection.of(), field)))
            .map(EntityDescriber::collection)
            .toList(),
        entity.uniqueKeys().stream()
            .filter(key -> key.fields().stream().allMatch(field -> visibility.shows(name, field)))
            .toList());
  }

  private @Nullable String formerName(Entity entity) {
    String module = requireNonNull(program.modules().get(entity.module())).renamedFrom();
    return entity.renamedFrom() != null || module == null
        ? entity.renamedFrom()
        : module + entity.name().substring(entity.module().length());
  }

  private FieldEntry field(Entity entity, Field field) {
    return new FieldEntry(
        field.name(),
        field.presentation().label(),
        TypeDescriber.describe(field.type()),
        field.type() instanceof FieldType.ListOf list ? TypeDescriber.describe(list.item()) : null,
        field.presentation().hint(),
        field.presentation().format(),
        field.facet(),
        field.required(),
        field.immutable(),
        !field.isStored(),
        onDelete(entity, field),
        List.copyOf(program.personal().subjects(entity, field)),
        TypeDescriber.published(field.defaultValue()),
        field.token());
  }

  private @Nullable String onDelete(Entity entity, Field field) {
    if (!(field.type() instanceof FieldType.Ref ref)) {
      return null;
    }
    return requireNonNull(program.actions().get(Cascade.action(ref.to(), false)))
        .cascades()
        .stream()
        .filter(
            cascade -> cascade.entity().equals(entity.name()) && cascade.ref().equals(field.name()))
        .map(cascade -> cascade.clears() ? Cascade.CLEAR : Cascade.CASCADE)
        .findFirst()
        .orElse(null);
  }

  private static CollectionEntry collection(CollectionField collection) {
    return new CollectionEntry(
        collection.name(),
        collection.presentation().label(),
        collection.of(),
        collection.by(),
        collection.conditions().findAny().isPresent());
  }

  private @Nullable String ifShown(String entity, @Nullable String field) {
    return field != null && visibility.shows(entity, field) ? field : null;
  }

  Stream<ProjectionEntry> projections(Entity entity) {
    return entity.projections().values().stream()
        .filter(visibility::shows)
        .map(projection -> describe(entity, projection));
  }

  private ProjectionEntry describe(Entity entity, Projection projection) {
    Report report = projection.report();
    return new ProjectionEntry(
        entity.name(),
        projection.name(),
        projection.label(),
        projection.roles(),
        report == null ? columns(entity, projection) : columns(entity, report),
        projection.search(),
        (report == null ? projection.sort() : report.sort())
            .stream()
                .map(order -> new Order(order.field(), order.descending() ? "desc" : "asc"))
                .toList(),
        projection.history(),
        projection.where() != null,
        report != null,
        report == null
            ? List.of()
            : report.group().by().stream().map(EntityDescriber::key).toList());
  }

  private static ProjectionEntry.Key key(GroupKey key) {
    String bucket = key.bucket() == null ? null : key.bucket().name().toLowerCase(Locale.ROOT);
    return new ProjectionEntry.Key(
        key.as(),
        bucket,
        requireNonNullElse(key.bounds(), List.of()),
        requireNonNullElse(key.ages(), List.of()));
  }

  private List<QueryField> columns(Entity entity, Projection projection) {
    return Stream.concat(Stream.of("id", "version"), projection.fields().stream())
        .distinct()
        .map(path -> resolve(entity, path))
        .map(field -> TypeDescriber.column(field.path(), field.type(), field.presentation()))
        .toList();
  }

  private List<QueryField> columns(Entity entity, Report report) {
    return GroupChecker.check(report.group(), path -> resolve(entity, path).type())
        .values()
        .stream()
        .map(
            column ->
                TypeDescriber.column(
                    column.name(),
                    column.shownType(),
                    column.presentation(
                        resolve(entity, requireNonNullElse(column.field(), "id")).presentation())))
        .toList();
  }

  private record PathEnd(String path, FieldType type, Presentation presentation) {}

  private PathEnd resolve(Entity entity, String path) {
    Entity owner = entity;
    String[] names = path.split("\\.", -1);
    for (int index = 0; index < names.length - 1; index++) {
      owner = program.entity(((FieldType.Ref) owner.field(names[index]).type()).to());
    }
    String name = names[names.length - 1];
    if (name.equals("id")) {
      return new PathEnd(path, FieldType.Text.ID, new Presentation("Id", null, null));
    }
    if (name.equals("version")) {
      return new PathEnd(
          path, new FieldType.Whole(1L, null), new Presentation("Version", null, null));
    }
    Field field = owner.field(name);
    return new PathEnd(path, field.type(), field.presentation());
  }
}
