package dev.docket.querying;

import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Snapshot;
import dev.docket.tables.EntityTable;
import dev.docket.tables.InstanceTables;
import org.jooq.Table;

/**
 * Where a query finds each entity's rows. Any source with the columns of {@link EntityTable} will
 * do.
 */
interface RowSource {
  /** Holds each of a tenant's ids at most once. */
  Table<?> rows(EntityTable table);

  /** The instances as they now stand. */
  static RowSource current(Snapshot snapshot) {
    Edition edition = snapshot.catalog().edition(InstanceTables.MODEL);
    return table -> edition.table(table.suffix());
  }
}
