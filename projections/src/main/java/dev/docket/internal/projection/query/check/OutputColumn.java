package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.blueprint.query.BucketLabels;
import dev.docket.internal.blueprint.query.GroupColumn;
import dev.docket.internal.discovery.TypeDescriber;
import dev.docket.internal.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.QueryField;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A column that an answer can show or sort by: a field, or a key or aggregate of a group.
 *
 * @param path what it reads; null only in a count of rows
 * @param group null for a row's field
 * @param filter which of a group's rows an aggregate reads; null for all
 */
public record OutputColumn(
    String name,
    @Nullable FieldRoute path,
    @Nullable GroupColumn group,
    @Nullable Criterion filter) {

  public static OutputColumn of(FieldRoute path) {
    return new OutputColumn(path.name(), path, null, null);
  }

  public FieldRoute source() {
    return requireNonNull(path);
  }

  public Aggregate.@Nullable Kind aggregate() {
    return group == null ? null : group.aggregate();
  }

  /** The type that SQL gives it. */
  public FieldType sqlType() {
    return group == null ? source().type() : group.sqlType();
  }

  public QueryField describe() {
    Presentation own = path == null ? new Presentation(name, null, null) : path.presentation();
    return group == null
        ? TypeDescriber.column(name, source().type(), own)
        : TypeDescriber.column(name, group.shownType(), group.presentation(own));
  }

  public JsonNode write(@Nullable Object value) {
    if (group == null) {
      return FieldValues.write(value);
    }
    if (value instanceof LocalDate firstDay && group.bucket() != null) {
      return FieldValues.write(BucketLabels.write(group.bucket(), firstDay));
    }
    if (value instanceof BigDecimal number && group.aggregate() == Aggregate.Kind.AVG) {
      return FieldValues.write(
          number.setScale(Math.max(group.sourceScale(), number.stripTrailingZeros().scale())));
    }
    if (value instanceof BigDecimal number && group.source() instanceof FieldType.Whole) {
      return Json.parse(number.toPlainString());
    }
    return FieldValues.write(value);
  }
}
