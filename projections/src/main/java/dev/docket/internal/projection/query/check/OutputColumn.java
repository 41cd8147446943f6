package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.discovery.TypeDescriber;
import dev.docket.internal.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.QueryField;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A column that an answer can show or sort by: a field, or an aggregate of a group.
 *
 * @param path what it reads; null only in a count of rows
 * @param aggregate null for the field itself
 */
public record OutputColumn(
    String name, @Nullable FieldRoute path, Aggregate.@Nullable Kind aggregate) {
  /** An average has this many places more than its field. */
  static final int AVERAGE_PLACES = 6;

  private static final FieldType INTEGER = new FieldType.Whole(null, null);

  static OutputColumn of(FieldRoute path) {
    return new OutputColumn(path.name(), path, null);
  }

  public FieldRoute source() {
    return requireNonNull(path);
  }

  /** The type that SQL gives it. A sum of integers can outgrow a long. */
  public FieldType sqlType() {
    if (aggregate == Aggregate.Kind.SUM) {
      return new FieldType.Decimal(sourceScale(), null, null);
    }
    if (aggregate == Aggregate.Kind.AVG) {
      return new FieldType.Decimal(sourceScale() + AVERAGE_PLACES, null, null);
    }
    return aggregate == Aggregate.Kind.COUNT ? INTEGER : source().type();
  }

  public QueryField describe() {
    if (aggregate == Aggregate.Kind.COUNT) {
      return TypeDescriber.column(name, INTEGER, new Presentation(name, null, null));
    }
    Presentation own = source().presentation();
    return TypeDescriber.column(
        name,
        aggregate == Aggregate.Kind.AVG ? sqlType() : source().type(),
        aggregate == null ? own : new Presentation(name, own.hint(), own.format()));
  }

  public JsonNode write(@Nullable Object value) {
    if (value instanceof BigDecimal number && aggregate == Aggregate.Kind.AVG) {
      return FieldValues.write(
          number.setScale(Math.max(sourceScale(), number.stripTrailingZeros().scale())));
    }
    if (value instanceof BigDecimal number && source().type() instanceof FieldType.Whole) {
      return Json.parse(number.toPlainString());
    }
    return FieldValues.write(value);
  }

  private int sourceScale() {
    return source().type() instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
  }
}
