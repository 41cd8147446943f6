package dev.docket.jdbc;

import dev.docket.error.ErrorCode;
import dev.docket.json.Json;
import dev.docket.maintenance.Job;
import dev.docket.readmodel.Statements;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * How jobs stand, for every node to read. Times are the database's, so nodes' clocks don't count.
 */
public final class JobTable {
  private JobTable() {}

  /** Also forgets the jobs of more than a week ago. */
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

  /** A running job whose node has said nothing for a minute has died with it. */
  public static Optional<Job> find(DSLContext sql, String id) {
    return Statements.query(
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
            id)
        .stream()
        .findFirst();
  }
}
