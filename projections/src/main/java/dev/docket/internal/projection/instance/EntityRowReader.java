package dev.docket.internal.projection.instance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.docket.blueprint.UniqueKey;
import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.PlaceColumn;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableColumn;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one entity's table, in plain JDBC. */
public final class EntityRowReader {
  private static final int FIRST_VALUE = 5;
  private static final int MAX_PAGE_ROWS = 1_000;
  private static final long MAX_PAGE_CHARACTERS = 8 << 20;
  private static final long MAX_MEMBER_CHARACTERS = 12 << 20;

  private final DSLContext sql;
  private final SQLDialect dialect;
  private final EntityTable table;
  private final String name;
  private final String select;

  private final String selectOne;
  private final String selectEach;
  private final @Nullable Long till;

  public EntityRowReader(DSLContext sql, ReadModelVersion version, EntityTable table) {
    this(sql, version, table, null);
  }

  /** In a history table, members are the rows that are valid {@code till} this position. */
  public EntityRowReader(
      DSLContext sql, ReadModelVersion version, EntityTable table, @Nullable Long till) {
    this.till = till;
    this.sql = sql;
    this.table = table;
    dialect = sql.family();
    name = version.name(table.suffix());
    select =
        "select id, version, born, deleted"
            + table.entity().slots().stream()
                .map(field -> ", " + table.columnsOf(field).column())
                .collect(joining())
            + " from "
            + name;
    selectOne = select + " where tenant = ? and id = ?";
    // The limit leaves the planner one way to go, by the key's index.
    selectEach =
        "select found.* from unnest(?::text[]) wanted(key), lateral ("
            + select
            + " where tenant = ? and id = wanted.key limit 1) found";
  }

  Optional<Row> find(String tenant, String id) {
    return find(sql, tenant, id);
  }

  private Optional<Row> find(DSLContext sql, String tenant, String id) {
    return JdbcStatements.first(sql, selectOne, this::row, text(tenant), text(id));
  }

  /** Hands over the rows of those ids that have one. PostgreSQL is asked for a page at a time. */
  void findEach(String tenant, List<String> ids, Consumer<Row> action) {
    findEach(sql, tenant, ids, action);
  }

  /** The same on another connection. */
  void findEach(DSLContext sql, String tenant, List<String> ids, Consumer<Row> action) {
    if (dialect == SQLDialect.H2) {
      ids.forEach(id -> find(sql, tenant, id).ifPresent(action));
      return;
    }

    int pageRows = pageRows();
    for (int from = 0; from < ids.size(); from += pageRows) {
      String[] page = texts(ids.subList(from, Math.min(ids.size(), from + pageRows)));
      JdbcStatements.query(sql, selectEach, this::row, page, text(tenant)).forEach(action);
    }
  }

  /** In a table that has several rows for an id, the one that meets a further condition. */
  public Optional<Row> find(String tenant, String id, String further, Object... parameters) {
    return JdbcStatements.first(
        sql,
        selectOne + further,
        this::row,
        Stream.concat(Stream.of(text(tenant), text(id)), Stream.of(parameters)).toArray());
  }

  /** The rows whose ref names an id, oldest first. */
  List<Row> referring(String tenant, Field ref, String id, long limit) {
    String page =
        "%1$s where %2$s = ? and tenant = ? and born > ? order by %2$s, tenant, born limit ?"
            .formatted(select, table.columnsOf(ref).column());
    return inPages(
        null,
        limit,
        (last, rows) ->
            JdbcStatements.query(
                sql,
                page,
                this::row,
                text(id),
                text(tenant),
                last == null ? Long.MIN_VALUE : last.creationPosition(),
                rows));
  }

  /** One page of a parent's members, after a key. */
  List<Row> members(String tenant, MemberOrder order, String parent, String after, int limit) {
    String column = table.placeColumn(order);
    return JdbcStatements.query(
        sql,
        select
            + (till == null ? " where " : " where till = " + till + " and ")
            + column
            + " > ? and "
            + column
            + " < ? order by "
            + (till == null ? "" : "till, ")
            + column
            + " limit ?",
        this::row,
        PlaceColumn.value(tenant, parent, after),
        PlaceColumn.value(tenant, parent, MemberOrder.END),
        limit);
  }

  /** Reads some members that follow one, or the first ones. */
  interface Pages {
    List<Row> after(@Nullable Row last, int rows);
  }

  /** Up to {@code limit} members. Refuses if their text could exhaust the heap. */
  List<Row> inPages(@Nullable Row after, long limit, Pages pages) {
    List<Row> members = new ArrayList<>();
    long characters = 0;
    for (long wanted = 0; members.size() == wanted && wanted < limit; ) {
      int rows = (int) Math.min(pageRows(), limit - wanted);
      wanted += rows;
      for (Row row :
          pages.after(members.isEmpty() ? after : members.get(members.size() - 1), rows)) {
        members.add(row);
        characters += characters(row);
      }
      if (characters > MAX_MEMBER_CHARACTERS) {
        throw ErrorCode.BUDGET_EXCEEDED.refusal(
            "A collection's members hold more text than one decision may read.");
      }
    }
    return members;
  }

  /** How many rows may be read at once, if each is as long as its fields allow. */
  int pageRows() {
    long characters = 1;
    for (Field field : table.entity().slots()) {
      characters += field.type().maxLength();
    }
    return (int) Math.max(1, Math.min(MAX_PAGE_ROWS, MAX_PAGE_CHARACTERS / characters));
  }

  List<String> holders(String tenant, UniqueKey key, String digest, int limit) {
    return JdbcStatements.query(
        sql,
        "select id from " + name + " where " + table.digestColumn(key) + " = ? limit ?",
        result -> text(result, 1),
        EntityTable.tenantDigest(tenant, digest),
        limit);
  }

  /** Those of the ids that no row's ref names. Only PostgreSQL takes this and the next. */
  Set<String> unreferenced(String tenant, Field ref, List<String> ids) {
    String condition =
        table.columnsOf(ref).column() + " = key and tenant = ? order by born limit 1";
    return unmatched(ids, condition, "text", texts(ids), text(tenant));
  }

  /** Those of the digests that have no holder. */
  Set<String> unheld(String tenant, UniqueKey key, List<String> digests) {
    Object stored =
        digests.stream().map(one -> EntityTable.tenantDigest(tenant, one)).toArray(byte[][]::new);
    return unmatched(digests, table.digestColumn(key) + " = key", "bytea", stored);
  }

  /**
   * The first parameter holds the keys as they are stored. The offset keeps the planner from making
   * a join, for which it might scan the table.
   */
  private Set<String> unmatched(
      List<String> keys, String condition, String keyType, Object... parameters) {
    Set<String> unmatched = new HashSet<>(keys);
    JdbcStatements.query(
            sql,
            "select place from unnest(?::%s[]) with ordinality wanted(key, place),"
                    .formatted(keyType)
                + " lateral (select 1 from %s where %s offset 0) found".formatted(name, condition),
            row -> keys.get(row.getInt(1) - 1),
            parameters)
        .forEach(unmatched::remove);
    return unmatched;
  }

  private String[] texts(List<String> values) {
    return values.stream().map(this::text).toArray(String[]::new);
  }

  /** A tenant's rows after an id, tombstones included. */
  List<Row> page(String tenant, String afterId, int limit) {
    return JdbcStatements.query(
        sql,
        select + " where tenant = ? and id > ? order by tenant, id limit ?",
        this::row,
        text(tenant),
        text(afterId),
        limit);
  }

  /** A page of the primary key, from one tenant. */
  List<RowKey> idsAfter(Optional<RowKey> last) {
    List<RowKey> page = last.map(key -> idsAfter(key.tenant(), key.id())).orElse(List.of());
    return page.isEmpty()
        ? tenantAfter(last.map(RowKey::tenant).orElse(""))
            .map(next -> idsAfter(next, ""))
            .orElse(page)
        : page;
  }

  private List<RowKey> idsAfter(String tenant, String id) {
    return JdbcStatements.query(
        sql,
        "select id from "
            + name
            + " where tenant = ? and id > ? order by tenant, id limit "
            + KeyFilter.PAGE,
        result -> new RowKey(tenant, table.entity().name(), text(result, 1)),
        text(tenant),
        text(id));
  }

  /** A page of a unique key's index. */
  List<ByteBuffer> digestsAfter(UniqueKey key, Optional<ByteBuffer> last) {
    return valuesAfter(
        table.digestColumn(key),
        last.map(ByteBuffer::array).orElse(new byte[0]),
        result -> ByteBuffer.wrap(result.getBytes(1)));
  }

  /** A page of the ids that a ref names. */
  List<String> targetsAfter(Field ref, Optional<String> last) {
    return valuesAfter(
        table.columnsOf(ref).column(), text(last.orElse("")), result -> text(result, 1));
  }

  private <T> List<T> valuesAfter(String column, Object last, JdbcStatements.RowMapper<T> mapper) {
    return JdbcStatements.query(
        sql,
        "select %1$s from %2$s where %1$s > ? order by %1$s limit %3$s"
            .formatted(column, name, KeyFilter.PAGE),
        mapper,
        last);
  }

  Optional<String> tenantAfter(String tenant) {
    return JdbcStatements.first(
        sql,
        "select tenant from " + name + " where tenant > ? order by tenant limit 1",
        result -> text(result, 1),
        text(tenant));
  }

  StoredInstances.Duplicates duplicates(
      UniqueKey key, @Nullable EntityRowReader earlier, int maxIds) {
    String column = table.digestColumn(key);
    String groups =
        earlier == null
                || earlier.table.columns().stream().map(TableColumn::name).noneMatch(column::equals)
            ? "select %2$s as digest from %1$s where %2$s is not null group by %2$s having count(*) > 1"
                .formatted(name, column)
            : """
            select n.%2$s as digest from %1$s n
            left join %3$s o on o.tenant = n.tenant and o.id = n.id
            where n.%2$s is not null group by n.%2$s
            having count(*) > 1 and count(case when o.%2$s = n.%2$s then 1 end) < count(*)\
            """
                .formatted(name, column, earlier.name);
    String shared = " from %s join (%s) twice on %s = twice.digest".formatted(name, groups, column);
    long count =
        JdbcStatements.query(sql, "select count(*)" + shared, result -> result.getLong(1)).get(0);
    return new StoredInstances.Duplicates(
        count,
        count == 0
            ? List.of()
            : JdbcStatements.query(
                sql,
                "select id" + shared + " order by born limit ?",
                result -> text(result, 1),
                maxIds));
  }

  /** The length of all of a row's texts. */
  static long characters(Row row) {
    long characters = 0;
    for (Field field : row.entity().slots()) {
      characters += FieldValues.length(row.get(field));
    }
    return characters;
  }

  private Row row(ResultSet result) throws SQLException {
    @Nullable Object[] values = new Object[table.entity().fields().size()];
    int index = FIRST_VALUE;
    for (Field field : table.entity().slots()) {
      values[field.slot()] = ColumnType.decode(field.type(), result.getObject(index++), dialect);
    }
    return new Row(
        table.entity(),
        text(result, 1),
        result.getLong(2),
        result.getLong(3),
        result.getBoolean(4),
        values);
  }

  private String text(String value) {
    return StoredText.encode(value, dialect);
  }

  private String text(ResultSet result, int index) throws SQLException {
    return StoredText.decode(requireNonNull(result.getString(index)), dialect);
  }
}
