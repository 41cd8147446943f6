package dev.docket.querying;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Presentation;
import dev.docket.blueprint.Values;
import dev.docket.json.Json;
import dev.docket.query.Aggregate;
import dev.docket.query.QueryField;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A column that an answer can show or sort by: a field, or an aggregate of a group.
 *
 * @param path what it reads; null only in a count of rows
 * @param figure null for the field itself
 */
record Output(String name, @Nullable Path path, Aggregate.@Nullable Kind figure) {
  /** An average has this many places more than its field. */
  static final int AVERAGE_PLACES = 6;

  private static final FieldType INTEGER = new FieldType.Whole(null, null);

  static Output of(Path path) {
    return new Output(path.name(), path, null);
  }

  Path source() {
    return requireNonNull(path);
  }

  /** The type that SQL gives it. A sum of integers can outgrow a long. */
  FieldType heldType() {
    if (figure == Aggregate.Kind.SUM) {
      return new FieldType.Decimal(sourceScale(), null, null);
    }
    if (figure == Aggregate.Kind.AVG) {
      return new FieldType.Decimal(sourceScale() + AVERAGE_PLACES, null, null);
    }
    return figure == Aggregate.Kind.COUNT ? INTEGER : source().type();
  }

  QueryField describe() {
    if (figure == Aggregate.Kind.COUNT) {
      return QueryField.of(name, INTEGER, new Presentation(name, null, null));
    }
    Presentation own = source().presentation();
    return QueryField.of(
        name,
        figure == Aggregate.Kind.AVG ? heldType() : source().type(),
        figure == null ? own : new Presentation(name, own.hint(), own.format()));
  }

  JsonNode write(@Nullable Object value) {
    if (value instanceof BigDecimal number && figure == Aggregate.Kind.AVG) {
      return Values.write(
          number.setScale(Math.max(sourceScale(), number.stripTrailingZeros().scale())));
    }
    if (value instanceof BigDecimal number && source().type() instanceof FieldType.Whole) {
      return Json.parse(number.toPlainString());
    }
    return Values.write(value);
  }

  private int sourceScale() {
    return source().type() instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
  }
}
