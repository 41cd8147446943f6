package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.RowCountTable;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The instances as they are now, for the statements of one query. */
final class CurrentRowSource implements RowSource {
  private static final int SCAN_SPEED_UP = 3;
  private static final String SOUGHT = "_sought";

  private final ReadSnapshot snapshot;
  private final ReadModelVersion version;
  private final SQLDialect dialect;
  private final Map<Criterion.Search, Optional<List<String>>> candidates = new HashMap<>();

  CurrentRowSource(ReadSnapshot snapshot) {
    this.snapshot = snapshot;
    version = snapshot.version(InstanceReadModel.MODEL);
    dialect = snapshot.sql().family();
  }

  @Override
  public Table<?> rows(EntityTable table, String alias, Optional<String> index) {
    return aliased(version, table, alias, index, dialect);
  }

  /**
   * H2 is told which index to use: left alone, it takes a tenant for a narrow filter and reads all
   * of its rows by id.
   */
  static Table<?> aliased(
      ReadModelVersion version,
      EntityTable table,
      String alias,
      Optional<String> index,
      SQLDialect dialect) {
    Table<?> rows = version.table(table.suffix()).as(alias);
    return dialect == SQLDialect.H2 && index.isPresent()
        ? rows.useIndex(version.name(index.get()))
        : rows;
  }

  /**
   * PostgreSQL plans a subquery with an offset by itself. In a join it may read all of a tenant's
   * rows, which it takes for few until it has analysed them.
   */
  @Override
  public Table<?> lookUp(EntityTable table, String alias, Optional<String> index, Condition key) {
    return fixesLookUps()
        ? DSL.table(
            "lateral (select * from {0} {1} where {2} offset 0) {1}",
            version.table(table.suffix()), DSL.name(alias), key)
        : rows(table, alias, index);
  }

  @Override
  public boolean fixesLookUps() {
    return dialect == SQLDialect.POSTGRES;
  }

  /** H2 scans a table several times faster than it finds the same rows through an index. */
  @Override
  public Table<?> allRows(AuthorizedProjection projection, String alias) {
    String suffix = projection.table().suffix();
    Table<?> rows = version.table(suffix).as(alias);
    return dialect == SQLDialect.H2
            && liveRows(projection).orElseThrow() * SCAN_SPEED_UP > estimatedRows(suffix)
        ? rows.useIndex()
        : rows;
  }

  /** In a snapshot, H2 answers {@code count(*)} by reading every row. */
  private long estimatedRows(String suffix) {
    return JdbcStatements.first(
            snapshot.sql(),
            "select row_count_estimate from information_schema.tables where table_name = ?",
            row -> row.getLong(1),
            version.name(suffix))
        .orElse(0L);
  }

  @Override
  public Table<?> rowsWithIds(EntityTable table, String alias, String tenant, List<String> ids) {
    var id = new AliasedField(alias, EntityTable.ID);
    return rowsWith(lookUp(table, alias, Optional.empty(), isSought(id, tenant)), id, tenant, ids);
  }

  /**
   * Looks up each of some distinct values. H2 uses an index for an {@code in} list only if its
   * first column is the one tested, and keeps the order of a join only if it is an outer one.
   */
  Table<?> rowsWith(Table<?> rows, AliasedField field, String tenant, List<String> values) {

    String[] stored =
        values.stream().map(value -> StoredText.encode(value, dialect)).toArray(String[]::new);
    return DSL.table("unnest({0}) {1} (id)", DSL.val(stored), DSL.name(field.alias() + SOUGHT))
        .leftJoin(rows)
        .on(isSought(field, tenant));
  }

  private Condition isSought(AliasedField field, String tenant) {
    return field
        .column(EntityTable.TENANT)
        .eq(StoredText.encode(tenant, dialect))
        .and(field.value().eq(AliasedField.column(field.alias() + SOUGHT, "id")));
  }

  @Override
  public Optional<List<String>> searchCandidates(CheckedQuery query) {
    return query
        .criterion()
        .conjuncts()
        .filter(Criterion.Search.class::isInstance)
        .map(Criterion.Search.class::cast)
        .findFirst()
        .filter(search -> !DrivingPath.namesRows(query))
        .flatMap(
            search ->
                candidates.computeIfAbsent(
                    search,
                    new SearchCandidates(snapshot.sql(), version, this, query.projection())::find));
  }

  @Override
  public Optional<Long> liveRows(AuthorizedProjection projection) {
    return Optional.of(
        RowCountTable.read(snapshot, projection.tenant(), projection.table().entity()));
  }
}
