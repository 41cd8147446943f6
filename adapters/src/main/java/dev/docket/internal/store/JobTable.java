package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.maintenance.Job;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * The state of jobs, which every node can read. Times come from the database, so nodes' clocks do
 * not matter.
 */
public final class JobTable {
  private JobTable() {}

  /** Adds a job, and deletes those that were last updated more than a week ago. */
  public static void add(DSLContext sql, Job job) {
    sql.execute("delete from docket_job where seen < current_timestamp - interval '7' day");
    sql.execute(
        "insert into docket_job (id, seen, job) values (?, current_timestamp, ?)",
        job.jobId(),
        Json.bytes(job));
  }

  public static void update(DSLContext sql, Job job) {
    sql.execute(
        "update docket_job set seen = current_timestamp, job = ? where id = ?",
        Json.bytes(job),
        job.jobId());
  }

  /**
   * A running job that has not been updated for a minute is reported as failed, since its node must
   * have stopped.
   */
  public static Optional<Job> find(DSLContext sql, String id) {
    return JdbcStatements.first(
        sql,
        "select job, seen < current_timestamp - interval '1' minute from docket_job where id = ?",
        row -> {
          Job job = Json.MAPPER.readValue(row.getBytes(1), Job.class);
          return job.state() == Job.State.RUNNING && row.getBoolean(2)
              ? job.failed(
                  ErrorCode.STORE_UNAVAILABLE.problem(
                      "The node that ran the job has stopped. Start the job again."))
              : job;
        },
        id);
  }
}
