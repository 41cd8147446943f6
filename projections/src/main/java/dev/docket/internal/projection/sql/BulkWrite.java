package dev.docket.internal.projection.sql;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes many rows. PostgreSQL gets one statement over arrays, which costs it a fraction of a
 * statement for each row. H2 runs in this process, and gets a plain batch.
 */
public record BulkWrite<T>(List<ColumnBinding<T>> values, String eachRow, String allRows) {
  /** The SQL type of a column. Its Java values are String, Long, BigDecimal, Boolean or byte[]. */
  public enum SqlType {
    TEXT("text", Types.VARCHAR, String[]::new),
    INTEGER("bigint", Types.BIGINT, Long[]::new),
    DECIMAL("numeric", Types.NUMERIC, BigDecimal[]::new),
    BOOLEAN("boolean", Types.BOOLEAN, Boolean[]::new),
    BYTES("bytea", Types.BINARY, byte[][]::new);

    private final String postgresType;
    private final int jdbcType;

    @SuppressWarnings("ImmutableEnumChecker") // An array's constructor.
    private final IntFunction<@Nullable Object[]> newArray;

    SqlType(String postgresType, int jdbcType, IntFunction<@Nullable Object[]> newArray) {
      this.postgresType = postgresType;
      this.jdbcType = jdbcType;
      this.newArray = newArray;
    }

    public <T> ColumnBinding<T> column(String name, Function<T, @Nullable Object> extractor) {
      return new ColumnBinding<>(name, this, extractor);
    }
  }

  /** A column, and the function that extracts its value from an item. */
  public record ColumnBinding<T>(
      String column, SqlType type, Function<T, @Nullable Object> extractor) {
    /** The items' values, in an array of the type's class. */
    public @Nullable Object[] valuesOf(Collection<T> items) {
      @Nullable Object[] array = type.newArray.apply(items.size());
      int row = 0;
      for (T item : items) {
        array[row++] = extractor.apply(item);
      }
      return array;
    }
  }

  public static <T> BulkWrite<T> insert(String table, List<ColumnBinding<T>> values) {
    String into = "insert " + into(table, values);
    return new BulkWrite<>(values, into + oneRow(values), into + " " + unnest(values));
  }

  /** No two items may have the same key, which is the table's primary one. */
  public static <T> BulkWrite<T> update(
      String table, List<ColumnBinding<T>> set, List<ColumnBinding<T>> key) {
    List<ColumnBinding<T>> values = Stream.concat(set.stream(), key.stream()).toList();
    // Joining by ctid leaves the planner one way to go, by the key's index, whatever it believes
    // about the table's size.
    return new BulkWrite<>(
        values,
        "update %s set %s where %s"
            .formatted(table, each(set, "%s = ?", ", "), each(key, "%s = ?", " and ")),
        "update %1$s t set %2$s from (%3$s) u where t.ctid = (select k.ctid from %1$s k where %4$s)"
            .formatted(
                table,
                each(set, "%1$s = u.%1$s", ", "),
                unnest(values),
                each(key, "k.%1$s = u.%1$s", " and ")));
  }

  /** Inserts rows, or updates those whose key is there. No two items may have the same key. */
  public static <T> BulkWrite<T> upsert(
      String table, List<ColumnBinding<T>> set, List<ColumnBinding<T>> key) {
    List<ColumnBinding<T>> values = Stream.concat(set.stream(), key.stream()).toList();
    String keys = each(key, "%s", ", ");
    return new BulkWrite<>(
        values,
        "merge %s key (%s)%s".formatted(into(table, values), keys, oneRow(values)),
        "insert %s %s on conflict (%s) do update set %s"
            .formatted(
                into(table, values),
                unnest(values),
                keys,
                each(set, "%1$s = excluded.%1$s", ", ")));
  }

  /**
   * Adds to a number in each row, and inserts those whose key is not there. No two items may have
   * the same key.
   */
  public static <T> BulkWrite<T> add(
      String table, ColumnBinding<T> number, List<ColumnBinding<T>> key) {
    List<ColumnBinding<T>> values = Stream.concat(Stream.of(number), key.stream()).toList();
    String keys = each(key, "%s", ", ");
    String parameters =
        IntStream.rangeClosed(2, values.size()).mapToObj(i -> "?" + i).collect(joining(", "));
    return new BulkWrite<>(
        values,
        "merge %1$s key (%2$s) values (?1 + coalesce((select %3$s from %4$s where (%2$s) = (%5$s)), 0), %5$s)"
            .formatted(into(table, values), keys, number.column(), table, parameters),
        "insert %1$s %2$s on conflict (%3$s) do update set %4$s = %5$s.%4$s + excluded.%4$s"
            .formatted(into(table, values), unnest(values), keys, number.column(), table));
  }

  /** Deletes rows by the table's primary key. */
  public static <T> BulkWrite<T> delete(String table, List<ColumnBinding<T>> key) {
    return new BulkWrite<>(
        key,
        "delete from %s where %s".formatted(table, each(key, "%s = ?", " and ")),
        "delete from %1$s where ctid = any (array(select (select k.ctid from %1$s k where %3$s) from (%2$s) u))"
            .formatted(table, unnest(key), each(key, "k.%1$s = u.%1$s", " and ")));
  }

  /** Writes now, or later if a {@link PipelinedWrites} is collecting writes on this context. */
  public void write(DSLContext sql, Collection<T> items) {
    if (!items.isEmpty()) {
      PipelinedWrites.sendOrCollect(sql, new ColumnArrays(items));
    }
  }

  /**
   * The items' values by column. They are copied at once, since the items may change before they
   * are sent.
   */
  private final class ColumnArrays implements PipelinedWrites.Write {
    private final List<@Nullable Object[]> arrays = new ArrayList<>(values.size());
    private final int rows;

    ColumnArrays(Collection<T> items) {
      rows = items.size();
      for (ColumnBinding<T> value : values) {
        arrays.add(value.valuesOf(items));
      }
    }

    @Override
    public String sql() {
      return allRows;
    }

    @Override
    public int bind(PreparedStatement statement, int first) throws SQLException {
      for (int i = 0; i < arrays.size(); i++) {
        @Nullable Object[] array = arrays.get(i);
        statement.setObject(
            first + i, values.get(i).type() == SqlType.DECIMAL ? texts(array) : array);
      }
      return first + arrays.size();
    }

    @Override
    public void runAlone(DSLContext sql) {
      JdbcStatements.batch(sql, eachRow, IntStream.range(0, rows).boxed().toList(), this::bindRow);
    }

    private void bindRow(PreparedStatement statement, int row) throws SQLException {
      for (int i = 0; i < arrays.size(); i++) {
        Object value = arrays.get(i)[row];
        if (value == null) {
          statement.setNull(i + 1, values.get(i).type().jdbcType);
        } else {
          statement.setObject(i + 1, value);
        }
      }
    }
  }

  /** PostgreSQL's driver takes no array of decimals. */
  private static @Nullable String[] texts(@Nullable Object[] decimals) {
    @Nullable String[] texts = new String[decimals.length];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = decimals[i] instanceof BigDecimal number ? number.toPlainString() : null;
    }
    return texts;
  }

  private static <T> String into(String table, List<ColumnBinding<T>> values) {
    return "into " + table + " (" + each(values, "%s", ", ") + ")";
  }

  private static <T> String oneRow(List<ColumnBinding<T>> values) {
    return " values (" + each(values, "?", ", ") + ")";
  }

  /** In a select list the arrays are read in step. In a from clause each would be copied first. */
  private static <T> String unnest(List<ColumnBinding<T>> values) {
    return values.stream()
        .map(value -> "unnest(?::" + value.type().postgresType + "[]) as " + value.column())
        .collect(joining(", ", "select ", ""));
  }

  private static <T> String each(List<ColumnBinding<T>> values, String format, String separator) {
    return values.stream()
        .map(value -> format.formatted(value.column()))
        .collect(joining(separator));
  }
}
