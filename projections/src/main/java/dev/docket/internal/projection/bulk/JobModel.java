package dev.docket.internal.projection.bulk;

import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model with a row for each job, each of their refusals, and each schedule that has fired.
 */
public final class JobModel implements ReadModel<JobProjector> {

  public static final JobModel MODEL = new JobModel();

  static final String JOBS = "job";
  static final String REFUSALS = "job_refusal";
  static final String SCHEDULES = "schedule";

  private JobModel() {}

  @Override
  public String name() {
    return "jobs";
  }

  @Override
  public Set<Class<?>> events() {
    return Stream.concat(JobEvent.TYPES.stream(), Stream.of(ScheduleFirings.Fired.class))
        .collect(Collectors.toSet());
  }

  @Override
  public boolean readsFormat1() {
    return false;
  }

  /**
   * {@code position} is that of a job's first event, and {@code moved} of its last while it runs.
   */
  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    sql.execute(
        "create table "
            + version.name(JOBS)
            + " (tenant varchar, id varchar, position bigint not null, actor varchar not null, schedule varchar,"
            + " moved bigint, state bytea not null, primary key (tenant, id))");
    sql.execute(
        "create table "
            + version.name(REFUSALS)
            + " (tenant varchar, job varchar, sequence bigint, position bigint not null, primary key (tenant, job, sequence))");
    sql.execute(
        "create table "
            + version.name(SCHEDULES)
            + " (schedule varchar primary key, fired_us bigint not null)");
  }

  @Override
  public void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {
    Map.of(
            "moved", "moved",
            "listed", "tenant, position desc",
            "actor", "tenant, actor, position desc",
            "schedule", "tenant, schedule, position desc")
        .forEach(
            (name, columns) ->
                sql.execute(
                    "create index %s on %s (%s)"
                        .formatted(version.name("job_by_" + name), version.name(JOBS), columns)));
  }

  @Override
  public JobProjector projector(DSLContext sql, ReadModelVersion version, Program program) {
    return new JobProjector(sql, version);
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return suffix.equals(SCHEDULES) ? Optional.empty() : Optional.of(tenant);
  }
}
