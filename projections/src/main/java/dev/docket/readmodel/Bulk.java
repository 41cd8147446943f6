package dev.docket.readmodel;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * Inserts or updates many rows. PostgreSQL gets one statement over arrays, which costs it a
 * fraction of a statement for each row. H2 runs in this process, and gets a plain batch.
 */
public final class Bulk<T> {
  /** How a value travels. Its class is String, Long, BigDecimal, Boolean or byte[]. */
  public enum Kind {
    TEXT("text", Types.VARCHAR, String[]::new),
    INTEGER("bigint", Types.BIGINT, Long[]::new),
    DECIMAL("numeric", Types.NUMERIC, String[]::new),
    BOOLEAN("boolean", Types.BOOLEAN, Boolean[]::new),
    BYTES("bytea", Types.BINARY, byte[][]::new);

    private final String postgresType;
    private final int jdbcType;

    @SuppressWarnings("ImmutableEnumChecker") // An array's constructor.
    private final IntFunction<@Nullable Object[]> newArray;

    Kind(String postgresType, int jdbcType, IntFunction<@Nullable Object[]> newArray) {
      this.postgresType = postgresType;
      this.jdbcType = jdbcType;
      this.newArray = newArray;
    }
  }

  /** A column, and what an item has for it. */
  public record Value<T>(String column, Kind kind, Function<T, @Nullable Object> of) {}

  private final List<Value<T>> values;
  private final String eachRow;
  private final String allRows;

  private Bulk(List<Value<T>> values, String eachRow, String allRows) {
    this.values = values;
    this.eachRow = eachRow;
    this.allRows = allRows;
  }

  public static <T> Bulk<T> insert(String table, List<Value<T>> values) {
    String into = "insert into " + table + " (" + each(values, "%s", ", ") + ")";
    return new Bulk<>(
        values,
        into + " values (" + each(values, "?", ", ") + ")",
        into + " select * from " + unnest(values));
  }

  /** No two items may have the same key, which is the table's primary one. */
  public static <T> Bulk<T> update(String table, List<Value<T>> set, List<Value<T>> key) {
    List<Value<T>> values = Stream.concat(set.stream(), key.stream()).toList();
    // Joining by ctid leaves the planner one way to go, by the key's index, whatever it believes
    // about the table's size.
    return new Bulk<>(
        values,
        "update "
            + table
            + " set "
            + each(set, "%s = ?", ", ")
            + " where "
            + each(key, "%s = ?", " and "),
        "update "
            + table
            + " t set "
            + each(set, "%1$s = u.%1$s", ", ")
            + " from "
            + unnest(values)
            + " where t.ctid = (select k.ctid from "
            + table
            + " k where "
            + each(key, "k.%1$s = u.%1$s", " and ")
            + ")");
  }

  /** Writes now, or with the rest of the {@link RoundTrip} that is open on this context. */
  public void write(DSLContext sql, Collection<T> items) {
    if (sql.family() == SQLDialect.H2) {
      Statements.batch(sql, eachRow, items, this::bind);
    } else if (!items.isEmpty()) {
      RoundTrip.send(
          sql, allRows, values.stream().<Object>map(value -> array(value, items)).toList());
    }
  }

  private void bind(PreparedStatement statement, T item) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i).of().apply(item);
      if (value == null) {
        statement.setNull(i + 1, values.get(i).kind().jdbcType);
      } else {
        statement.setObject(i + 1, value);
      }
    }
  }

  private @Nullable Object[] array(Value<T> value, Collection<T> items) {
    @Nullable Object[] array = value.kind().newArray.apply(items.size());
    int index = 0;
    for (T item : items) {
      Object element = value.of().apply(item);
      array[index++] = element instanceof BigDecimal number ? number.toPlainString() : element;
    }
    return array;
  }

  private static <T> String unnest(List<Value<T>> values) {
    return values.stream()
            .map(value -> "?::" + value.kind().postgresType + "[]")
            .collect(joining(", ", "unnest(", ")"))
        + " u ("
        + each(values, "%s", ", ")
        + ")";
  }

  private static <T> String each(List<Value<T>> values, String format, String separator) {
    return values.stream()
        .map(value -> format.formatted(value.column()))
        .collect(joining(separator));
  }
}
