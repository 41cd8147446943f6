package dev.docket.clusters;

import dev.docket.admission.cluster.ClusterJournal;
import dev.docket.deployment.Program;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.ReadModel;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * The read model of clusters: each one's status, and an index of the journal events in its stream.
 */
public final class ClusterIndex implements ReadModel<Keeper> {
  public static final ClusterIndex MODEL = new ClusterIndex();

  static final String CLUSTERS = "cluster";
  static final String MARKS = "cluster_mark";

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
  public void create(DSLContext sql, Edition edition, Program program) {
    sql.execute(
        "create table "
            + edition.name(CLUSTERS)
            + " (tenant varchar not null, name bytea not null, status bytea not null, primary key (tenant, name))");
    sql.execute(
        "create table "
            + edition.name(MARKS)
            + " (stream varchar not null, sequence bigint not null, kind varchar not null, generation bigint not null,"
            + " run bigint not null, last_cursor bigint not null, primary key (stream, sequence))");
  }

  @Override
  public void index(DSLContext sql, Edition edition, Program program) {
    index(sql, edition, "by_run", "stream, run, last_cursor, sequence");
    index(sql, edition, "by_kind", "stream, kind, run");
    index(sql, edition, "by_generation", "stream, kind, generation, run");
  }

  @Override
  public Keeper keeper(DSLContext sql, Edition edition, Program program) {
    return new ClusterKeeper(sql, edition);
  }

  private static void index(DSLContext sql, Edition edition, String suffix, String columns) {
    sql.execute(
        "create index "
            + edition.name(MARKS + "_" + suffix)
            + " on "
            + edition.name(MARKS)
            + " ("
            + columns
            + ")");
  }
}
