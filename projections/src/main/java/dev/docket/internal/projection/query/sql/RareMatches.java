package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.table.StoredText;
import java.util.List;
import java.util.Optional;
import org.jooq.SQLDialect;

/**
 * Finds all of a query's matches at once, if they are rare. H2 would otherwise follow the order's
 * index and look up every row, which takes many times as long as a scan.
 */
final class RareMatches {
  /** With more, a page of 100 fills from a twentieth of the rows in their order. */
  private static final int MAX_MATCHES = 2_000;

  private static final int MIN_ROWS_PER_MATCH = 10;

  private RareMatches() {}

  /** Empty if they are common, or if an index narrows the rows already. */
  static Optional<KeyList> of(SqlQuery statement) {
    CheckedQuery query = statement.query();
    if (statement.sql().family() != SQLDialect.H2 || !followsWholeIndex(statement)) {
      return Optional.empty();
    }
    long live = statement.source().liveRows(query.projection()).orElse(0L);
    long most = Math.min(MAX_MATCHES, live / MIN_ROWS_PER_MATCH);
    if (most == 0) {
      return Optional.empty();
    }
    OutputColumn id = query.keys().get(query.keys().size() - 1).output();
    LoweredQuery rows = statement.lowerRows(List.of(id), query.restrictions().narrowestIndex());
    List<String> ids =
        statement
            .sql()
            .select(rows.field(id).value())
            .from(rows.from())
            .where(rows.where())
            .limit(most + 1)
            .fetch(row -> StoredText.decode((String) row.value1(), SQLDialect.H2));
    return ids.size() > most ? Optional.empty() : Optional.of(KeyList.ofIds(ids));
  }

  private static boolean followsWholeIndex(SqlQuery statement) {
    CheckedQuery query = statement.query();
    List<Projection.Order> keys = query.orderIndex().orElse(List.of());
    return query.indexed()
        && !query.isUnfiltered()
        && query.restrictions().narrowing(keys) == 0
        && DrivingPath.of(query).isEmpty()
        && statement.source().searchCandidates(query).isEmpty();
  }
}
