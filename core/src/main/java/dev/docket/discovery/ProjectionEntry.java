package dev.docket.discovery;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.query.QueryField;
import java.util.List;
import java.util.stream.Stream;

/**
 * A named way to read an entity.
 *
 * @param fields every column of a row, {@code id} and {@code version} first
 * @param restricted whether it limits its rows with {@code where}
 */
public record ProjectionEntry(
    String entity,
    String projection,
    String label,
    List<String> roles,
    List<QueryField> fields,
    List<String> search,
    List<Order> sort,
    boolean history,
    boolean restricted) {
  /** One key of the default order, as a query would write it. */
  public record Order(String field, String dir) {}

  public static ProjectionEntry describe(
      EffectiveBlueprint program, Entity entity, Projection projection) {
    return new ProjectionEntry(
        entity.name(),
        projection.name(),
        projection.label(),
        projection.roles(),
        Stream.concat(Stream.of("id", "version"), projection.fields().stream())
            .distinct()
            .map(path -> column(program, entity, path))
            .toList(),
        projection.search(),
        projection.sort().stream()
            .map(order -> new Order(order.field(), order.descending() ? "desc" : "asc"))
            .toList(),
        projection.history(),
        projection.where() != null);
  }

  private static QueryField column(EffectiveBlueprint program, Entity entity, String path) {
    Entity owner = entity;
    String[] names = path.split("\\.", -1);
    for (int index = 0; index < names.length - 1; index++) {
      owner = program.entity(((FieldType.Ref) owner.field(names[index]).type()).to());
    }
    String name = names[names.length - 1];
    if (name.equals("id")) {
      return QueryField.of(
          path,
          new FieldType.Text(1, FieldValues.MAX_ID_LENGTH, null),
          new Presentation("Id", null, null));
    }
    if (name.equals("version")) {
      return QueryField.of(
          path, new FieldType.Whole(1L, null), new Presentation("Version", null, null));
    }
    Field field = owner.field(name);
    return QueryField.of(path, field.type(), field.presentation());
  }
}
