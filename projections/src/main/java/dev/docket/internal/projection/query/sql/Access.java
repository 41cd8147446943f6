package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.jooq.DSLContext;
import org.jooq.ExecuteContext;
import org.jooq.ExecuteListener;
import org.jooq.exception.DataAccessException;

/**
 * How a statement reaches its rows on PostgreSQL. Where one way is right for all values and all
 * sizes of the tables, the planner is held to it, since it takes a tenant that it has not analysed
 * for a few rows. Its plan is then also kept, which takes longer to make than to run.
 */
enum Access {
  /** The planner chooses, for the values of each call. */
  OPEN,
  /** Each row is looked up, by its id or a unique value. */
  BY_KEYS,
  /** An index has the rows in order, and the statement wants the first few. */
  IN_ORDER;

  private static final String RESTORE = settings("force_custom_plan", "on");
  private static final ExecuteListener KEPT = new Under(settings("force_generic_plan", "off"));
  private static final ExecuteListener NEW = new Under(settings("force_custom_plan", "off"));

  /**
   * A context for the statement. Two indexes can order the rows that tie with a cursor, so a later
   * page is planned anew.
   */
  DSLContext planned(DSLContext sql, boolean afterCursor) {
    return this == OPEN
        ? sql
        : sql.configuration().deriveAppending(this == IN_ORDER && afterCursor ? NEW : KEPT).dsl();
  }

  private static String settings(String planCacheMode, String scansAndSorts) {
    return "select set_config('plan_cache_mode', '%1$s', true), set_config('enable_seqscan', '%2$s', true), set_config('enable_sort', '%2$s', true)"
        .formatted(planCacheMode, scansAndSorts);
  }

  /** Sends a query between its settings and a reader's usual ones, in one round trip. */
  private record Under(String settings) implements ExecuteListener {
    @Override
    public void renderEnd(ExecuteContext query) {
      query.sql(settings + "; " + query.sql() + "; " + RESTORE);
    }

    @Override
    public void executeEnd(ExecuteContext query) {
      PreparedStatement statements = requireNonNull(query.statement());
      try {
        statements.getMoreResults(Statement.CLOSE_CURRENT_RESULT);
        query.resultSet(statements.getResultSet());
      } catch (SQLException failure) {
        throw new DataAccessException("The query's rows cannot be read", failure);
      }
    }
  }
}
