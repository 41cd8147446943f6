package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.history.ProgramPeriod;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.internal.projection.table.EntityTable;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The instances as they were at a position, from the history tables.
 *
 * @param present the tables of the program in force
 * @param period present if the program of the time gave other values
 */
public record HistoryRowSource(
    ReadModelVersion history,
    long position,
    QuerySchema present,
    Optional<ProgramPeriod> period,
    SQLDialect dialect)
    implements RowSource {
  @Override
  public Table<?> rows(EntityTable table, String alias, Optional<String> index) {
    return period
        .flatMap(then -> then.rows(history, table.entity().name(), position, dialect))
        .<Table<?>>map(rows -> rows.asTable(alias))
        .orElseGet(() -> CurrentRowSource.aliased(history, table, alias, index, dialect));
  }

  @Override
  public Condition holds(EntityTable table, String alias) {
    return period.flatMap(then -> then.table(table.entity().name())).isPresent()
        ? DSL.noCondition()
        : HistoryReadModel.validAt(alias, position);
  }

  /**
   * The history has no tombstones. PostgreSQL's partial indexes need the test, and H2 would leave
   * its index for each row.
   */
  @Override
  public boolean testsDeleted() {
    return dialect != SQLDialect.H2;
  }

  /** A caller who may no longer see a row may not see its past either. */
  @Override
  public Condition alsoVisible(
      AuthorizedProjection projection, AliasedField id, SqlComparisons comparisons) {
    if (projection.visibility().filter() == null) {
      return DSL.noCondition();
    }
    AuthorizedProjection now = projection.in(present);
    var joins = new JoinBuilder((table, alias, index) -> latest(table, alias), now.table());
    Condition passes = new WhereLowering(now, joins, comparisons).condition();
    Table<?> visible =
        DSL.select(joins.id().value())
            .from(joins.table())
            .where(joins.tenant().eq(comparisons.bind(now.tenant())), passes)
            .asTable("visible");
    return DSL.exists(
        DSL.selectOne()
            .from(visible)
            .where(new AliasedField("visible", EntityTable.ID).value().eq(id.value())));
  }

  private Table<?> latest(EntityTable table, String alias) {
    return DSL.select(DSL.asterisk())
        .from(history.table(table.suffix()))
        .where(HistoryReadModel.latest())
        .asTable(alias);
  }
}
