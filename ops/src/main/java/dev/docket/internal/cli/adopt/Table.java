package dev.docket.internal.cli.adopt;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the source's catalog describes it.
 *
 * @param from how a query names it
 * @param key the columns that make a row's id: its primary key, or else a unique key without nulls,
 *     or else none
 */
record Table(
    String schema,
    String name,
    String from,
    List<Column> columns,
    List<String> key,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Check> checks) {

  /**
   * A column.
   *
   * @param length the most characters, or 0
   * @param scale the digits after the point, or after a time's seconds, or -1
   * @param generated whether the database computes or numbers it
   */
  record Column(
      String name,
      String typeName,
      long length,
      int scale,
      boolean nullable,
      @Nullable String defaultSql,
      boolean generated,
      List<String> choices) {
    SqlType type() {
      return choices.isEmpty() ? SqlType.named(typeName) : SqlType.ENUM;
    }
  }

  /** An index, whose keys are the names of columns or the SQL of expressions. */
  record Index(
      String name, boolean unique, boolean partial, boolean nullsCollide, List<String> keys) {}

  /** A foreign key, whose {@code deleteRule} is a constant of {@link java.sql.DatabaseMetaData}. */
  record ForeignKey(
      String name,
      List<String> columns,
      String targetSchema,
      String target,
      List<String> targetColumns,
      int deleteRule) {}

  /** A check, of the table or else of the domain that is the type of {@code column}. */
  record Check(String name, String sql, @Nullable String column, boolean validated) {}

  Optional<Column> find(String column) {
    return columns.stream().filter(one -> one.name().equals(column)).findFirst();
  }

  Column column(String column) {
    return find(column).orElseThrow();
  }

  boolean isTargetOf(ForeignKey key) {
    return key.targetSchema().equals(schema) && key.target().equals(name);
  }
}
