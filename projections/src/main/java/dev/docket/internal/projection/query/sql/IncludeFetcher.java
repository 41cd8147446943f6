package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.check.SortKey;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.query.QueryLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.Cursor;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.Record3;
import org.jooq.SQLDialect;
import org.jooq.SortField;
import tools.jackson.databind.node.ObjectNode;

/**
 * Adds the included members to a page's rows. Each include takes two statements, however many rows
 * there are: one counts and ranks the members by id, and one reads those that are shown. A page
 * whose members are too many or too large ends early.
 */
final class IncludeFetcher {
  /** Charging this much for the smallest member makes the limit on bytes a limit on rows too. */
  private static final long MIN_MEMBER_BYTES =
      PageFetcher.MAX_PAGE_BYTES / QueryLimits.MAX_INCLUDED_ROWS;

  private static final int FETCH_ROWS = 1_000;

  private final SqlQuery statement;
  private final DSLContext sql;
  private final List<ObjectNode> page;

  /** The size of all that is included under each of the page's rows. */
  private final long[] bytes;

  /** How many of the page's rows fit with their members. */
  private int kept;

  /**
   * A row at any level.
   *
   * @param root the index of the page's row that it is, or is under
   */
  private record NestedRow(String id, ObjectNode json, int root) {}

  /** How many of the page's rows fit, and the size of their members. */
  record Fitting(int rows, long bytes) {}

  IncludeFetcher(SqlQuery statement, List<ObjectNode> page) {
    this.statement = statement;
    this.page = page;
    sql = statement.sql();
    kept = page.size();
    bytes = new long[kept];
  }

  Fitting fetch() {
    include(
        statement.query(),
        IntStream.range(0, page.size())
            .mapToObj(i -> new NestedRow(page.get(i).path("id").stringValue(), page.get(i), i))
            .toList());
    return new Fitting(kept, Arrays.stream(bytes, 0, kept).sum());
  }

  private void include(CheckedQuery query, List<NestedRow> rows) {
    for (CheckedQuery.Included included : query.includes()) {
      List<NestedRow> parents = stillKept(rows);
      List<NestedRow> members = parents.isEmpty() ? List.of() : stillKept(rank(included, parents));
      if (!members.isEmpty()) {
        read(included.members(), members);
        include(included.members(), members);
      }
    }
  }

  /** Gives each parent its total and an empty row for each member that it shows. */
  private List<NestedRow> rank(CheckedQuery.Included included, List<NestedRow> parents) {
    CheckedQuery query = included.members();
    String name = included.access().collection().name();
    parents.forEach(parent -> parent.json().putObject(name).putArray("rows"));
    long[] totals = new long[parents.size()];
    List<NestedRow> members = new ArrayList<>();
    long used = 0;
    int counted = 0;
    try (var found = ranked(included, ids(parents))) {
      for (Record3<Long, Object, Long> member : found) {
        int index = Math.toIntExact(member.value1() - 1);
        NestedRow parent = parents.get(index);
        if (totals[index]++ >= query.limit()) {
          continue;
        }
        while (counted <= parent.root()) {
          used += bytes[counted++];
        }
        long size =
            Math.max(
                MIN_MEMBER_BYTES,
                (long) PageFetcher.VALUE_BYTES * query.shown().size() + 2 * member.value3());
        bytes[parent.root()] += size;
        used += size;
        if (used > PageFetcher.MAX_PAGE_BYTES) {
          break;
        }
        ObjectNode json =
            parent.json().withObjectProperty(name).withArrayProperty("rows").addObject();
        String id = StoredText.decode((String) member.value2(), sql.family());
        members.add(new NestedRow(id, json, parent.root()));
      }
    }
    for (int i = 0; i < totals.length; i++) {
      parents.get(i).json().withObjectProperty(name).put("total", totals[i]);
    }
    keepWhatFits(name);
    return members;
  }

  /** Each member's parent, id and length of text, by parent and then in the include's order. */
  private Cursor<Record3<Long, Object, Long>> ranked(
      CheckedQuery.Included included, List<String> parents) {
    CheckedQuery query = included.members();
    SqlQuery members = among(query, KeyList.ofParents(included.access(), parents));
    if (sql.family() == SQLDialect.H2) {
      LongTextGuard.requireComparable(members);
    }
    List<OutputColumn> keys = query.keys().stream().map(SortKey::output).toList();
    LoweredQuery rows =
        members.lowerRows(
            Stream.concat(query.shown().stream(), keys.stream()).toList(), Optional.empty());
    List<SortField<?>> order = new ArrayList<>(List.of(KeyList.ORDINAL.asc()));
    order.addAll(
        included.inCollectionOrder()
            ? collectionOrder(query.keys(), rows)
            : new KeysetOrder(query, rows, members.comparisons(), KeysetOrder.TextOrder.WHOLE)
                .order());
    return sql.select(
            KeyList.ORDINAL,
            rows.field(keys.get(keys.size() - 1)).value(),
            LongTextGuard.length(rows, query.shown()))
        .from(rows.from())
        .where(rows.where())
        .orderBy(order)
        .fetchSize(FETCH_ROWS)
        .fetchLazy();
  }

  /** The order of {@link MemberOrder#key}, in which the oldest wins a tie, and not the least id. */
  private static List<SortField<Object>> collectionOrder(List<SortKey> keys, LoweredQuery rows) {
    return keys.stream()
        .map(
            key -> {
              AliasedField field = rows.field(key.output());
              return key.breaksTies()
                  ? field.born().asc()
                  : (key.descending() ? field.placed().desc() : field.placed().asc()).nullsLast();
            })
        .toList();
  }

  private void read(CheckedQuery query, List<NestedRow> members) {
    List<OutputColumn> shown = query.shown();
    LoweredQuery rows =
        among(query, KeyList.ofIds(ids(members))).lowerRows(shown, Optional.empty());
    for (Record row :
        sql.select(shown.stream().map(output -> rows.field(output).value()).toList())
            .select(KeyList.ORDINAL)
            .from(rows.from())
            .where(rows.where())
            .fetch()) {
      ObjectNode json =
          members.get(Math.toIntExact(requireNonNull(row.get(KeyList.ORDINAL)) - 1)).json();
      for (int i = 0; i < shown.size(); i++) {
        OutputColumn output = shown.get(i);
        json.set(
            output.name(),
            output.write(ColumnType.decode(output.sqlType(), row.get(i), sql.family())));
      }
    }
  }

  private static List<String> ids(List<NestedRow> rows) {
    return rows.stream().map(NestedRow::id).toList();
  }

  private SqlQuery among(CheckedQuery query, KeyList keys) {
    return new SqlQuery(sql, statement.source(), query, keys);
  }

  private void keepWhatFits(String collection) {
    long used = Arrays.stream(bytes, 0, kept).sum();
    while (used > PageFetcher.MAX_PAGE_BYTES) {
      used -= bytes[--kept];
    }
    if (kept == 0) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          "One row may include %s rows or about %s MB, and '%s' takes it past that. Lower a limit in include, or select less."
              .formatted(
                  QueryLimits.MAX_INCLUDED_ROWS, PageFetcher.MAX_PAGE_BYTES >> 20, collection));
    }
  }

  private List<NestedRow> stillKept(List<NestedRow> rows) {
    return rows.stream().filter(row -> row.root() < kept).toList();
  }
}
