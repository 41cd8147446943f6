package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The log and the read models as they were at one durable position. Valid only inside {@link
 * ReadStore#read}.
 *
 * @param timeline see {@link dev.docket.log.LogTail}. Positions compare only within one
 * @param beforeUse is told of each read model whose version is asked for, and may throw
 */
public record ReadSnapshot(
    DSLContext sql,
    LogReader log,
    LogMark head,
    long timeline,
    ReadModelCatalog catalog,
    Consumer<ReadModel<?>> beforeUse) {
  public long position() {
    return head.position();
  }

  /**
   * Whether the log holds a position, with that link unless none is given or another log gave it.
   */
  public boolean holds(long position, @Nullable String link) {
    return (link == null || position < log.arrival())
        ? position <= position()
        : new LogMark(position, link).isIn(log, head);
  }

  /** The same, with the log {@link LogReader#of} a tenant. */
  public ReadSnapshot of(String tenant) {
    return new ReadSnapshot(sql, log.of(tenant), head, timeline, catalog, beforeUse);
  }

  /** The version in force. The read runs again if its tables trail the snapshot. */
  public ReadModelVersion version(ReadModel<?> model) {
    beforeUse.accept(model);
    return catalog.version(model);
  }

  /**
   * Declares that the rest of this read runs only fixed statements that follow an index, as the
   * writer's do, and no caller's query. PostgreSQL then keeps their plans, each of which takes
   * longer to make than to run.
   */
  public ReadSnapshot withFixedPlans() {
    if (sql.family() == SQLDialect.POSTGRES) {
      JdbcStatements.query(
          sql,
          "select set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true)",
          row -> true);
    }
    return this;
  }

  public Program program() {
    return catalog.program();
  }
}
