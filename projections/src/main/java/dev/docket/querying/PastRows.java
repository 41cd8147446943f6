package dev.docket.querying;

import dev.docket.readmodel.Edition;
import dev.docket.tables.EntityTable;
import dev.docket.tables.Era;
import dev.docket.tables.HistoryTables;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The instances as they were at a position, from the history tables.
 *
 * @param present the projection as it reads the tables of the program in force
 * @param era present if the program of the time gave other values
 */
record PastRows(Edition history, long position, CheckedQuery present, Optional<Era> era)
    implements RowSource {
  @Override
  public Table<?> rows(EntityTable table, String alias, Optional<String> index) {
    return era.flatMap(then -> then.rows(history, table.entity().name(), position))
        .<Table<?>>map(rows -> rows.asTable(alias))
        .orElseGet(() -> versions(table, HistoryTables.standingAt(position), alias));
  }

  /** A caller who may no longer see a row may not see its past either. */
  @Override
  public Condition alsoVisible(CheckedQuery query, Cell id, Comparisons comparisons) {
    if (query.visibility().filter() == null) {
      return DSL.noCondition();
    }
    var joins =
        new Joins(
            (table, alias, index) -> versions(table, HistoryTables.lastStanding(), alias),
            present.table());
    Condition passes = new WhereLowering(present, joins, comparisons).condition();
    Table<?> visible =
        DSL.select(joins.id().value())
            .from(joins.table())
            .where(joins.tenant().eq(comparisons.bind(query.tenant())), passes)
            .asTable("visible");
    return DSL.exists(
        DSL.selectOne()
            .from(visible)
            .where(new Cell("visible", EntityTable.ID).value().eq(id.value())));
  }

  private Table<?> versions(EntityTable table, Condition chosen, String alias) {
    return DSL.select(DSL.asterisk())
        .from(history.table(table.suffix()))
        .where(chosen)
        .asTable(alias);
  }
}
