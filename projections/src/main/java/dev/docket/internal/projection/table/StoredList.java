package dev.docket.internal.projection.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.ValueConversion;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * A list as a table holds it: each item's text in brackets, as in {@code [red][green]}. No item
 * holds a bracket, and equal values have one text, so membership is a search for a substring on
 * either database.
 */
public final class StoredList {
  /** Occurs in no encoded item. */
  private static final String RENAMED = "%0";

  private StoredList() {}

  /** What the column holds, before {@link StoredText} encodes it. */
  public static String encode(List<?> items) {
    return items.stream().map(item -> "[" + escape(text(item)) + "]").collect(joining());
  }

  static List<Object> decode(FieldType item, String stored) {
    return stored.isEmpty()
        ? List.of()
        : Stream.of(stored.substring(1, stored.length() - 1).split("]\\[", -1))
            .map(text -> text.replace("%3", "]").replace("%2", "[").replace("%1", "%"))
            .map(text -> requireNonNull(ValueConversion.convert(item, text)))
            .toList();
  }

  /**
   * The column with its choices renamed. Each new name is marked until the end, so two may swap.
   */
  public static Field<Object> renamed(
      Field<Object> column, ChoiceMapping choices, SQLDialect dialect) {
    Field<Object> result = column;
    for (String former : choices.changed().keySet()) {
      String marked = "[" + RENAMED + escape(text(choices.rename(former))) + "]";
      result = replace(result, encode(List.of(former)), marked, dialect);
    }
    return choices.isEmpty() ? column : replace(result, RENAMED, "", dialect);
  }

  private static Field<Object> replace(
      Field<Object> in, String part, String by, SQLDialect dialect) {
    return DSL.field(
        "replace({0}, {1}, {2})",
        in,
        DSL.inline(StoredText.encode(part, dialect)),
        DSL.inline(StoredText.encode(by, dialect)));
  }

  private static String text(@Nullable Object item) {
    return item instanceof BigDecimal number
        ? number.stripTrailingZeros().toPlainString()
        : String.valueOf(item);
  }

  private static String escape(String text) {
    return text.replace("%", "%1").replace("[", "%2").replace("]", "%3");
  }
}
