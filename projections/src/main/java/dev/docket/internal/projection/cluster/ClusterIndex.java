package dev.docket.internal.projection.cluster;

import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model of clusters: each one's status, and an index of the journal events in its stream.
 */
public final class ClusterIndex implements ReadModel<Projector> {
  public static final ClusterIndex MODEL = new ClusterIndex();

  static final String CLUSTERS = "cluster";
  static final String ENTRIES = "cluster_mark";

  private ClusterIndex() {}

  @Override
  public String name() {
    return "clusters";
  }

  @Override
  public Set<Class<?>> events() {
    return Set.of(ClusterJournal.class.getPermittedSubclasses());
  }

  /** Names are stored as bytes, so that every database and locale sorts them alike. */
  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    sql.execute(
        "create table "
            + version.name(CLUSTERS)
            + " (tenant varchar not null, name bytea not null, status bytea not null, primary key (tenant, name))");
    sql.execute(
        "create table "
            + version.name(ENTRIES)
            + " (stream varchar not null, sequence bigint not null, kind varchar not null, generation bigint not null,"
            + " run bigint not null, last_cursor bigint not null, primary key (stream, sequence))");
  }

  @Override
  public void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {
    index(sql, version, "by_run", "stream, run, last_cursor, sequence");
    index(sql, version, "by_kind", "stream, kind, run");
    index(sql, version, "by_generation", "stream, kind, generation, run");
  }

  @Override
  public Projector projector(DSLContext sql, ReadModelVersion version, Program program) {
    return new ClusterProjector(sql, version);
  }

  private static void index(
      DSLContext sql, ReadModelVersion version, String suffix, String columns) {
    String index = version.name(ENTRIES + "_" + suffix);
    sql.execute("create index %s on %s (%s)".formatted(index, version.name(ENTRIES), columns));
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return suffix.equals(CLUSTERS) ? Optional.of(tenant) : Optional.empty();
  }

  @Override
  public void deleteRowsOf(JobConnection job, ReadModelVersion version, List<LoggedEvent> events) {
    JdbcStatements.batch(
        job.sql(),
        "delete from " + version.name(ENTRIES) + " where stream = ? and sequence = ?",
        events.stream().filter(event -> event.payload() instanceof ClusterJournal).toList(),
        (delete, event) -> {
          delete.setString(1, event.stream().encode());
          delete.setLong(2, event.sequence());
        });
  }
}
