package dev.docket.internal.cli.adopt;

import static dev.docket.internal.cli.adopt.SourceDatabase.quote;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.Table.ForeignKey;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.request.NameRules;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows in the order of its key. It joins each foreign key to its target, so the
 * database decides which row is meant, whatever the columns' types and collations.
 */
record TableReader(SourceDatabase source, Table table, List<Column> columns, List<Join> joins) {
  private static final String KEY_SEPARATOR = ":";

  /** A foreign key whose target has a key. */
  record Join(ForeignKey key, Table target) {}

  /**
   * One row.
   *
   * @param id null if the table has no key
   * @param values by column, without the nulls
   * @param targets the id that each foreign key leads to, by its name
   */
  record Row(@Nullable String id, Map<String, String> values, Map<String, String> targets) {}

  /** The zone is that of timestamps which have none. */
  void read(ZoneId zone, Predicate<Row> reader) {
    List<SqlType> types = columns.stream().map(Column::type).toList();
    source.scan(
        table,
        query(),
        row -> {
          Map<String, String> values = new HashMap<>();
          for (int index = 0; index < columns.size(); index++) {
            String value = types.get(index).read(row, index + 1, zone);
            if (value != null) {
              values.put(columns.get(index).name(), value);
            }
          }
          int next = columns.size() + 1;
          String id = id(table, row, next);
          next += table.key().size();
          Map<String, String> targets = new HashMap<>();
          for (Join join : joins) {
            String target = id(join.target(), row, next);
            if (target != null) {
              targets.put(join.key().name(), target);
            }
            next += join.target().key().size();
          }
          return reader.test(new Row(id, values, targets));
        });
  }

  private String query() {
    List<String> selected = new ArrayList<>();
    columns.forEach(column -> selected.add(select("t", column)));
    table.key().forEach(name -> selected.add(select("t", table.column(name))));
    var from = new StringBuilder(table.from() + " t");
    for (int index = 0; index < joins.size(); index++) {
      String alias = "t" + index;
      Table target = joins.get(index).target();
      ForeignKey key = joins.get(index).key();
      target.key().forEach(name -> selected.add(select(alias, target.column(name))));
      String condition =
          IntStream.range(0, key.columns().size())
              .mapToObj(
                  part ->
                      "t.%s = %s.%s"
                          .formatted(
                              quote(key.columns().get(part)),
                              alias,
                              quote(key.targetColumns().get(part))))
              .collect(joining(" and "));
      from.append(" left join %s %s on %s".formatted(target.from(), alias, condition));
    }
    String order = table.key().stream().map(name -> "t." + quote(name)).collect(joining(", "));
    return "select %s from %s%s"
        .formatted(String.join(", ", selected), from, order.isEmpty() ? "" : " order by " + order);
  }

  /** PostgreSQL writes money with a currency sign. */
  private static String select(String alias, Column column) {
    return alias
        + "."
        + quote(column.name())
        + (column.typeName().equals("money") ? "::numeric" : "");
  }

  /**
   * The key's values, joined by colons. Where that would be ambiguous or no valid id, it is their
   * digest. If this ever changes, a second run would repeat the rows of the first.
   */
  private static @Nullable String id(Table owner, ResultSet row, int first) throws SQLException {
    List<String> parts = new ArrayList<>();
    for (String name : owner.key()) {
      String part = owner.column(name).type().read(row, first + parts.size(), ZoneOffset.UTC);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    if (parts.isEmpty()) {
      return null;
    }
    String id = String.join(KEY_SEPARATOR, parts);
    boolean usable =
        NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)
            && id.equals(UnicodeText.compose(id).strip())
            && (parts.size() == 1 || !String.join("", parts).contains(KEY_SEPARATOR));
    return usable ? id : Sha256.hex(Json.bytes(parts));
  }
}
