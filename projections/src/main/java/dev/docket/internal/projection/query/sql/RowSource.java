package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.table.EntityTable;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Where a query finds each entity's rows. Any source with the columns of {@link EntityTable} will
 * do.
 */
public interface RowSource {
  /**
   * An entity's rows under an alias. Those that it {@link #holds} have each of a tenant's ids at
   * most once.
   *
   * @param index the best of the table's indexes to read it by, which a source may ignore
   */
  Table<?> rows(EntityTable table, String alias, Optional<String> index);

  /** Which of the {@link #rows} under an alias count. Every use of them must test it. */
  default Condition holds(EntityTable table, String alias) {
    return DSL.noCondition();
  }

  /** Whether a statement must test that a row is not deleted. */
  default boolean testsDeleted() {
    return true;
  }

  /**
   * As {@link #rows}, but only those are needed that meet a condition on the key of an index. It
   * may name the tables to its left.
   */
  default Table<?> lookUp(EntityTable table, String alias, Optional<String> index, Condition key) {
    return rows(table, alias, index);
  }

  /** Whether {@link #lookUp} and {@link #rowsWithIds} leave PostgreSQL no choice of a plan. */
  default boolean fixesLookUps() {
    return false;
  }

  /** A further condition on a row, beside passing {@code where} in this source's own rows. */
  default Condition alsoVisible(
      AuthorizedProjection projection, AliasedField id, SqlComparisons comparisons) {
    return DSL.noCondition();
  }

  /**
   * As {@link #rows}, but only those with these ids are needed. It may give others too, and rows in
   * which every column is null.
   */
  default Table<?> rowsWithIds(EntityTable table, String alias, String tenant, List<String> ids) {
    return rows(table, alias, Optional.empty());
  }

  /** As {@link #rows}, for a statement that reads all of the tenant's rows, in any order. */
  default Table<?> allRows(AuthorizedProjection projection, String alias) {
    return rows(projection.table(), alias, Optional.empty());
  }

  /** A few ids, among which are those of all rows that the query's search matches, if known. */
  default Optional<List<String>> searchCandidates(CheckedQuery query) {
    return Optional.empty();
  }

  /** How many live rows the projection's entity has in its tenant, if known without counting. */
  default Optional<Long> liveRows(AuthorizedProjection projection) {
    return Optional.empty();
  }

  /** The instances as they are now. */
  static RowSource current(ReadSnapshot snapshot) {
    return new CurrentRowSource(snapshot);
  }
}
