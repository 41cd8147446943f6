package dev.docket.internal.projection.tenancy;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model of the tenants that have events in a log. A log that is not one of several has no
 * other record of them.
 */
public final class TenantIndex implements AsyncReadModel {

  public static final TenantIndex MODEL = new TenantIndex();

  private static final String TABLE = "tenant";

  private TenantIndex() {}

  public static List<String> list(ReadSnapshot snapshot, ReadModelVersion version) {
    return list(snapshot.sql(), version);
  }

  private static List<String> list(DSLContext sql, ReadModelVersion version) {
    return JdbcStatements.query(
        sql, "select tenant from " + version.name(TABLE), row -> row.getString(1));
  }

  @Override
  public String name() {
    return "tenants";
  }

  /** All but an erasure's steps, which a model that takes them is given out of turn. */
  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(LogFormat.CODEC.types());
    events.remove(ErasureEvent.Step.class);
    return events;
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return Optional.of(tenant);
  }

  @Override
  public String shape(LogReader log, Program program) {
    return "1";
  }

  @Override
  public void createTables(JobConnection connection, ReadModelVersion version, Program program) {
    connection
        .sql()
        .execute("create table " + version.name(TABLE) + " (tenant varchar primary key)");
  }

  @Override
  public Projector projector(JobConnection connection, ReadModelVersion version, Program program) {
    Set<String> known = new HashSet<>(list(connection.sql(), version));
    known.add("");
    return new Projector() {
      @Override
      public boolean ignores(LogEntry entry) {
        return known.contains(entry.tenant());
      }

      @Override
      public void apply(LoggedEvent event) {
        if (known.add(event.tenant())) {
          connection
              .sql()
              .execute("insert into " + version.name(TABLE) + " values (?)", event.tenant());
        }
      }

      @Override
      public void flush() {}
    };
  }
}
