package dev.docket.internal.projection.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkResult;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobState;
import dev.docket.internal.bulk.ScheduleKeys;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.request.QueryRefusals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads jobs and their results from a snapshot. */
public record JobReader(ReadSnapshot snapshot) {

  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 1_000;

  /**
   * A job that has not ended.
   *
   * @param moved the position of its last event
   * @param firing the key of the schedule, if a firing started it
   */
  public record Running(JobKey job, long moved, @Nullable String firing) {}

  private record Listed(long position, BulkJob job) {}

  public static void checkLimit(int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw ErrorCode.REQUEST_INVALID.refusal("limit must be from 1 to " + MAX_LIMIT + ".");
    }
  }

  public Optional<JobState> find(JobKey job) {
    return JdbcStatements.first(
        snapshot.sql(),
        "select state from " + table(JobModel.JOBS) + " where tenant = ? and id = ?",
        row -> JobProjector.state(row.getBytes(1)),
        job.tenant(),
        job.id());
  }

  /** To anyone who may not see it, a job does not exist. */
  public JobState findFor(Actor actor, String jobId) {
    return find(JobKey.named(actor, jobId))
        .filter(state -> state.mayBeSeenBy(actor))
        .orElseThrow(JobKey::notFound);
  }

  /** Those of all tenants, the one that has waited longest first. */
  public List<Running> running() {
    return JdbcStatements.query(
        snapshot.sql(),
        "select tenant, id, moved, actor, schedule from "
            + table(JobModel.JOBS)
            + " where moved > 0 order by moved",
        row ->
            new Running(
                new JobKey(row.getString(1), row.getString(2)),
                row.getLong(3),
                row.getString(4).equals(Roles.SYSTEM) ? row.getString(5) : null));
  }

  /** The digests of the documents that hold the requests of a tenant's running jobs. */
  public List<String> inputs(String tenant) {
    return running().stream()
        .filter(each -> each.job().tenant().equals(tenant))
        .flatMap(each -> Stream.ofNullable(find(each.job()).orElseThrow().terms().input()))
        .toList();
  }

  /** The last firing of each schedule that has fired, by its key. */
  public Map<String, Instant> lastFirings() {
    return JdbcStatements.query(
            snapshot.sql(),
            "select schedule, fired_us from " + table(JobModel.SCHEDULES),
            row -> Map.entry(row.getString(1), LogEntry.instant(row.getLong(2))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public ListBulkJobs.Page list(ListBulkJobs query) {
    checkLimit(query.limit());
    Actor actor = query.actor();
    StringBuilder where = new StringBuilder("tenant = ? and position < ?");
    List<Object> values =
        new ArrayList<>(
            List.of(actor.tenant(), requireNonNullElse(query.before(), Long.MAX_VALUE)));
    String order = "tenant";
    if (!JobState.seesAll(actor)) {
      where.append(" and actor = ?");
      values.add(actor.id());
      order = "tenant, actor";
    }
    if (query.schedule() != null) {
      where.append(" and schedule = ?");
      values.add(ScheduleKeys.of(snapshot.program(), schedule(query.schedule())));
      order = "tenant, schedule";
    }
    List<Listed> found =
        JdbcStatements.query(
            snapshot.sql(),
            "select position, id, state from %s where %s order by %s, position desc limit %s"
                .formatted(table(JobModel.JOBS), where, order, query.limit() + 1),
            row ->
                new Listed(
                    row.getLong(1),
                    JobProjector.state(row.getBytes(3)).summary(row.getString(2), false)),
            values.toArray());
    return new ListBulkJobs.Page(
        found.stream().limit(query.limit()).map(Listed::job).toList(),
        found.size() > query.limit() ? found.get(query.limit() - 1).position() : null);
  }

  /** The schedule that a caller names, in the program in force. */
  public Schedule schedule(String name) {
    Schedule schedule = snapshot.program().blueprint().schedules().get(name);
    if (schedule == null) {
      throw ErrorCode.NOT_FOUND.refusal("There is no schedule " + QueryRefusals.quote(name) + ".");
    }
    return schedule;
  }

  public ListBulkResults.Page results(ListBulkResults query) {
    checkLimit(query.limit());
    findFor(query.actor(), query.jobId());
    var job = new JobKey(query.actor().tenant(), query.jobId());
    long after = Math.max(0, Math.min(requireNonNullElse(query.after(), 0L), Integer.MAX_VALUE));
    List<LoggedEvent> turns =
        (query.refusedOnly()
                ? refusals(job, after, query.limit() + 1)
                : snapshot.log().entries(job.stream().encode(), after + 1))
            .map(LogFormat.CODEC::decode)
            .filter(event -> event.payload() instanceof JobEvent.Advanced)
            .limit(query.limit() + 1L)
            .toList();
    return new ListBulkResults.Page(
        turns.stream().limit(query.limit()).map(this::result).toList(),
        turns.size() > query.limit() ? turns.get(query.limit() - 1).sequence() : null);
  }

  private Stream<LogEntry> refusals(JobKey job, long after, int limit) {
    return JdbcStatements.query(
            snapshot.sql(),
            "select position from %s where tenant = ? and job = ? and sequence > ? order by tenant, job, sequence limit %s"
                .formatted(table(JobModel.REFUSALS), limit),
            row -> row.getLong(1),
            job.tenant(),
            job.id(),
            after)
        .stream()
        .map(position -> snapshot.log().at(position).orElseThrow());
  }

  private BulkResult result(LoggedEvent event) {
    var turn = (JobEvent.Advanced) event.payload();
    String recordId = event.metadata().record();
    Problem error =
        recordId != null && turn.status() == BulkResult.Status.REFUSED
            ? StoredRecord.read(snapshot.log(), event.tenant(), recordId).orElseThrow().error()
            : turn.error();
    return new BulkResult(turn.id(), turn.status(), recordId, error);
  }

  private String table(String suffix) {
    return snapshot.version(JobModel.MODEL).name(suffix);
  }
}
