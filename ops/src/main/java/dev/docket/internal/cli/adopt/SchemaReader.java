package dev.docket.internal.cli.adopt;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.docket.internal.cli.adopt.SourceDatabase.RowMapper;
import dev.docket.internal.cli.adopt.Table.Check;
import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.Table.ForeignKey;
import dev.docket.internal.cli.adopt.Table.Index;
import dev.docket.internal.cli.io.CommandFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads tables from the source's catalog, and notes the objects that are not tables. */
record SchemaReader(SourceDatabase source, IgnoredNames ignored, Omissions omissions) {

  /** With no schema named, it reads the connection's own. */
  List<Table> read(List<String> named) throws SQLException {
    List<String> all =
        SourceDatabase.list(source.metadata().getSchemas(), row -> row.getString(1)).stream()
            .filter(schema -> !schema.matches("(?i)information_schema|pg_.*"))
            .toList();
    List<String> wanted =
        (named.isEmpty() ? List.of(source.currentSchema()) : named)
            .stream().map(schema -> find(schema, all)).toList();
    List<Table> tables = new ArrayList<>();
    for (String schema : all) {
      if (wanted.contains(schema)) {
        tables.addAll(tables(schema));
        source
            .list(source.dialect().others(), schema, r -> List.of(r.getString(1), r.getString(2)))
            .forEach(other -> omissions.add(other.get(1), "the " + other.get(0) + " is left out."));
      } else if (!source.list(source.dialect().tables(), schema, row -> true).isEmpty()) {
        omissions.add(schema, "the schema is left out. Name each one to read with --schema.");
      }
    }
    if (tables.isEmpty()) {
      throw new CommandFailure(
          "There is no table in %s. The schemas for --schema are: %s."
              .formatted(String.join(" or ", wanted), String.join(", ", all)));
    }
    return tables;
  }

  private static String find(String schema, List<String> all) {
    return Stream.concat(
            all.stream().filter(schema::equals), all.stream().filter(schema::equalsIgnoreCase))
        .findFirst()
        .orElseThrow(
            () ->
                new CommandFailure(
                    "There is no schema '%s'. The schemas for --schema are: %s."
                        .formatted(schema, String.join(", ", all))));
  }

  private List<Table> tables(String schema) throws SQLException {
    Dialect dialect = source.dialect();
    Map<String, List<Column>> columns = columns(schema);
    Map<String, List<Check>> checks =
        byTable(
            dialect.checks(),
            schema,
            r -> new Check(r.getString(2), r.getString(3), r.getString(4), r.getBoolean(5)));
    Map<String, List<Index>> indexParts =
        byTable(
            dialect.indexes(),
            schema,
            r ->
                new Index(
                    r.getString(2),
                    r.getBoolean(3),
                    r.getBoolean(4),
                    r.getBoolean(5),
                    List.of(r.getString(6))));
    List<Table> tables = new ArrayList<>();
    for (var found :
        source.list(dialect.tables(), schema, r -> Map.entry(r.getString(1), r.getString(2)))) {
      String name = found.getKey();
      if (ignored.has(name)) {
        omissions.add(name, "the table is ignored.");
        continue;
      }
      List<Column> own = columns.getOrDefault(name, List.of());
      List<Index> indexes = indexes(indexParts.getOrDefault(name, List.of()));
      var table =
          new Table(
              schema,
              name,
              found.getValue() + SourceDatabase.quote(schema) + "." + SourceDatabase.quote(name),
              own,
              key(schema, name, own, indexes),
              indexes,
              foreignKeys(schema, name),
              checks.getOrDefault(name, List.of()));
      // The catalog hides the columns that the user may not read, and this query does not.
      source.scan(table, "select * from " + table.from() + " where 1 = 0", row -> false);
      tables.add(table);
    }
    return tables;
  }

  private Map<String, List<Column>> columns(String schema) throws SQLException {
    Map<String, List<Map.Entry<String, String>>> choices =
        byTable(source.dialect().choices(), schema, r -> Map.entry(r.getString(2), r.getString(3)));
    return byTable(
        source.dialect().columns(),
        schema,
        row -> {
          String name = row.getString(2);
          return new Column(
              name,
              row.getString(3),
              row.getLong(4),
              row.getInt(5),
              row.getBoolean(6),
              row.getString(7),
              row.getBoolean(8),
              choices.getOrDefault(row.getString(1), List.of()).stream()
                  .filter(choice -> choice.getKey().equals(name))
                  .map(Map.Entry::getValue)
                  .toList());
        });
  }

  private List<String> key(String schema, String table, List<Column> columns, List<Index> indexes)
      throws SQLException {
    List<String> primary =
        SourceDatabase.list(
                source.metadata().getPrimaryKeys(null, schema, table),
                row -> Map.entry(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")))
            .stream()
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    List<String> required =
        columns.stream().filter(column -> !column.nullable()).map(Column::name).toList();
    return !primary.isEmpty()
        ? primary
        : indexes.stream()
            .filter(index -> index.unique() && !index.partial())
            .map(Index::keys)
            .filter(required::containsAll)
            .findFirst()
            .orElse(List.of());
  }

  /** Joins the parts, of one key each. */
  private static List<Index> indexes(List<Index> parts) {
    Map<String, Index> whole = new LinkedHashMap<>();
    for (Index part : parts) {
      whole.merge(
          part.name(),
          part,
          (a, b) ->
              new Index(
                  a.name(), a.unique(), a.partial(), a.nullsCollide(), concat(a.keys(), b.keys())));
    }
    return List.copyOf(whole.values());
  }

  private List<ForeignKey> foreignKeys(String schema, String table) throws SQLException {
    List<ForeignKey> parts =
        SourceDatabase.list(
            source.metadata().getImportedKeys(null, schema, table),
            row ->
                new ForeignKey(
                    row.getString("FK_NAME"),
                    List.of(row.getString("FKCOLUMN_NAME")),
                    row.getString("PKTABLE_SCHEM"),
                    row.getString("PKTABLE_NAME"),
                    List.of(row.getString("PKCOLUMN_NAME")),
                    row.getInt("DELETE_RULE")));
    Map<String, ForeignKey> whole = new LinkedHashMap<>();
    for (ForeignKey part : parts) {
      whole.merge(
          part.name(),
          part,
          (a, b) ->
              new ForeignKey(
                  a.name(),
                  concat(a.columns(), b.columns()),
                  a.targetSchema(),
                  a.target(),
                  concat(a.targetColumns(), b.targetColumns()),
                  a.deleteRule()));
    }
    Set<List<Object>> seen = new HashSet<>();
    return whole.values().stream()
        .sorted(Comparator.comparing(ForeignKey::name))
        .filter(key -> seen.add(List.of(key.columns(), key.targetSchema(), key.target())))
        .toList();
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private <T> Map<String, List<T>> byTable(String sql, String schema, RowMapper<T> mapper)
      throws SQLException {
    return source.list(sql, schema, row -> Map.entry(row.getString(1), mapper.map(row))).stream()
        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
  }
}
