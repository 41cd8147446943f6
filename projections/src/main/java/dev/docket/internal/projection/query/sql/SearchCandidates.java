package dev.docket.internal.projection.query.sql;

import static java.util.stream.Collectors.groupingBy;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.search.SearchIndex;
import dev.docket.internal.projection.search.SearchTerms;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.internal.projection.table.StoredText;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record1;
import org.jooq.Select;
import org.jooq.Table;

/**
 * Finds the rows that a search can match, by its rarest word in the {@link SearchTerms}. They only
 * narrow what a statement reads: its conditions alone decide what matches and what the caller sees.
 */
record SearchCandidates(
    DSLContext sql,
    ReadModelVersion version,
    CurrentRowSource source,
    AuthorizedProjection projection) {
  /** A word with more is common enough for a page to fill from the rows in their order. */
  static final int MAX_CANDIDATES = 5_000;

  /** Reading this many costs no more than looking up another word. */
  private static final int FEW_CANDIDATES = 20;

  private static final int MAX_LOOKUPS = 6;

  /** Empty if every word is too short or too common. */
  Optional<List<String>> find(Criterion.Search search) {
    List<String> prefixes =
        search.words().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .flatMap(SearchTerms::prefixes)
            .distinct()
            .limit(MAX_LOOKUPS)
            .toList();
    Optional<List<String>> fewest = Optional.empty();
    for (String prefix : prefixes) {
      int limit = fewest.map(List::size).orElse(MAX_CANDIDATES);
      Optional<List<String>> ids =
          limit <= FEW_CANDIDATES ? Optional.empty() : find(search.fields(), prefix, limit);
      fewest = ids.isPresent() ? ids : fewest;
    }
    return fewest;
  }

  /** Empty if there are more than the limit. */
  private Optional<List<String>> find(List<FieldRoute> fields, String prefix, int limit) {
    Set<String> all = new TreeSet<>();
    for (List<FieldRoute> alike :
        fields.stream().collect(groupingBy(SearchCandidates::refsOf)).values()) {
      FieldRoute field = alike.get(0);
      List<SearchTerms.Range> ranges =
          alike.stream()
              .map(each -> SearchTerms.rangeOf(each.columns().column(), prefix))
              .distinct()
              .toList();
      List<String> ids =
          SearchIndex.of(sql, version, field.table(), projection.tenant())
              .find(ranges, limit)
              .orElse(null);
      if (ids == null) {
        return Optional.empty();
      }
      for (int hop = field.hops().size() - 1;
          hop >= 0 && !ids.isEmpty() && ids.size() <= limit;
          hop--) {
        EntityTable from = hop == 0 ? projection.table() : field.hops().get(hop - 1).target();
        ids = fetch(referring(from, field.hops().get(hop).ref(), ids, limit));
      }
      all.addAll(ids);
      if (ids.size() > limit || all.size() > limit) {
        return Optional.empty();
      }
    }
    return Optional.of(List.copyOf(all));
  }

  private static List<String> refsOf(FieldRoute field) {
    return field.hops().stream().map(hop -> hop.ref().column()).toList();
  }

  private Select<Record1<Object>> referring(
      EntityTable table, FieldColumns ref, List<String> targets, int limit) {
    Table<?> rows = source.rows(table, "r", Optional.of(table.indexOnRef(ref)));
    Field<Object> id = new AliasedField("r", EntityTable.ID).value();
    return sql.select(id)
        .from(
            source.rowsWith(
                rows,
                new AliasedField("r", ref),
                projection.tenant(),
                targets.stream().distinct().toList()))
        .where(id.isNotNull())
        .limit(limit + 1);
  }

  private List<String> fetch(Select<Record1<Object>> ids) {
    return ids.fetch(row -> StoredText.decode((String) row.value1(), sql.family()));
  }
}
