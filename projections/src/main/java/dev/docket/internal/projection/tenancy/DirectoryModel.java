package dev.docket.internal.projection.tenancy;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.tenancy.TenancyEventTypes;
import java.util.HashSet;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * The read model of a log's name and the tenants that it holds. On {@code main} it also has the
 * further logs and every tenant's placement.
 */
public final class DirectoryModel implements ReadModel<DirectoryProjector> {

  public static final DirectoryModel MODEL = new DirectoryModel();

  static final String LOGS = "log";
  static final String PLACEMENTS = "placement";
  static final String HOLDINGS = "holding";

  private DirectoryModel() {}

  @Override
  public String name() {
    return "directory";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(new TenancyEventTypes().types());
    events.add(RemovalEvent.Started.class);
    return events;
  }

  @Override
  public boolean readsFormat1() {
    return false;
  }

  /**
   * Only the log's own row has an {@code installation}. No column is named {@code tenant}, since
   * these rows outlast a tenant's own.
   */
  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    sql.execute(
        "create table "
            + version.name(LOGS)
            + " (name varchar primary key, id varchar not null, installation varchar)");
    sql.execute(
        "create table "
            + version.name(PLACEMENTS)
            + " (name varchar primary key, log varchar not null, moves bigint not null)");
    sql.execute(
        "create table "
            + version.name(HOLDINGS)
            + " (name varchar primary key, state varchar not null)");
  }

  @Override
  public DirectoryProjector projector(DSLContext sql, ReadModelVersion version, Program program) {
    return new DirectoryProjector(sql, version);
  }
}
