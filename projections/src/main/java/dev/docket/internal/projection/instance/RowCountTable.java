package dev.docket.internal.projection.instance;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/**
 * How many live instances each tenant has of each entity, so that no query has to count them all.
 */
public final class RowCountTable {
  static final String SUFFIX = "count";

  private final DSLContext sql;
  private final BulkWrite<Map.Entry<Key, Long>> add;
  private final Map<Key, Long> changes = new HashMap<>();

  private record Key(String tenant, long entity) {}

  RowCountTable(DSLContext sql, ReadModelVersion version) {
    this.sql = sql;
    add =
        BulkWrite.add(
            version.name(SUFFIX),
            new ColumnBinding<>("live", SqlType.INTEGER, Map.Entry::getValue),
            List.of(
                new ColumnBinding<>("tenant", SqlType.TEXT, change -> change.getKey().tenant()),
                new ColumnBinding<>(
                    "entity", SqlType.INTEGER, change -> change.getKey().entity())));
  }

  static String createTable(ReadModelVersion version) {
    return "create table "
        + version.name(SUFFIX)
        + " (tenant varchar, entity bigint, live bigint not null, primary key (tenant, entity))";
  }

  public static long read(ReadSnapshot snapshot, String tenant, Entity entity) {
    return JdbcStatements.first(
            snapshot.sql(),
            "select live from %s where tenant = ? and entity = ?"
                .formatted(snapshot.version(InstanceReadModel.MODEL).name(SUFFIX)),
            row -> row.getLong(1),
            tenant,
            snapshot.program().codec(entity).id())
        .orElse(0L);
  }

  /** The tenants that have a live instance of an entity, in order. */
  public static List<String> tenants(ReadSnapshot snapshot, int entity) {
    return JdbcStatements.query(
        snapshot.sql(),
        "select tenant from %s where entity = ? and live > 0 order by tenant"
            .formatted(snapshot.version(InstanceReadModel.MODEL).name(SUFFIX)),
        row -> row.getString(1),
        entity);
  }

  /**
   * Notes a row that is being written. A new one counts even if it is already deleted, so that the
   * table has the same rows however the events were batched.
   */
  void note(int entity, PendingRow row) {
    long before = row.stored() == null || row.stored().deleted() ? 0 : 1;
    long after = row.row().deleted() ? 0 : 1;
    if (row.stored() == null || before != after) {
      changes.merge(new Key(row.tenant(), entity), after - before, Long::sum);
    }
  }

  void flush() {
    add.write(sql, changes.entrySet());
    changes.clear();
  }
}
