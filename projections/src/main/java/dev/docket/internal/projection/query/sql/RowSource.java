package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.table.EntityTable;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Where a query finds each entity's rows. Any source with the columns of {@link EntityTable} will
 * do.
 */
public interface RowSource {
  /**
   * An entity's rows under an alias, with each of a tenant's ids at most once.
   *
   * @param index the best of the table's indexes to read it by, which a source may ignore
   */
  Table<?> rows(EntityTable table, String alias, Optional<String> index);

  /** A further condition on a row, beside passing {@code where} in this source's own rows. */
  default Condition alsoVisible(AliasedField id, SqlComparisons comparisons) {
    return DSL.noCondition();
  }

  /**
   * The instances as they are now. H2 is told which index to use: left alone, it takes a tenant for
   * a narrow filter and reads all of its rows by id.
   */
  static RowSource current(ReadSnapshot snapshot) {
    ReadModelVersion version = snapshot.catalog().version(InstanceReadModel.MODEL);
    boolean needsHints = snapshot.sql().family() == SQLDialect.H2;
    return (table, alias, index) -> {
      Table<?> rows = version.table(table.suffix()).as(alias);
      return needsHints && index.isPresent() ? rows.useIndex(version.name(index.get())) : rows;
    };
  }
}
