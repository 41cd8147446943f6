package dev.docket.internal.projection.bulk;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobState;
import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Applies the events of jobs and schedules to their tables. */
public final class JobProjector implements Projector {

  private static final int CACHED_JOBS = 1_000;

  private final DSLContext sql;
  private final String table;
  private final BulkWrite<Entry> writeJobs;
  private final BulkWrite<LoggedEvent> writeRefusals;
  private final BulkWrite<Map.Entry<String, Instant>> writeFirings;
  private final Map<JobKey, Entry> changed = new LinkedHashMap<>();
  private final List<LoggedEvent> refusals = new ArrayList<>();
  private final Map<String, Instant> firings = new HashMap<>();
  private final Cache<JobKey, Entry> written =
      Caffeine.newBuilder().maximumSize(CACHED_JOBS).executor(Runnable::run).build();

  private record Entry(JobKey job, long position, long moved, JobState state) {

    @Nullable String schedule() {
      JobEvent.Firing firing = state.start().firing();
      return firing == null ? null : firing.key();
    }
  }

  JobProjector(DSLContext sql, ReadModelVersion version) {
    this.sql = sql;
    table = version.name(JobModel.JOBS);
    writeJobs =
        BulkWrite.upsert(
            table,
            List.of(
                SqlType.INTEGER.column("position", Entry::position),
                SqlType.TEXT.column("actor", entry -> entry.state().start().by()),
                SqlType.TEXT.column("schedule", Entry::schedule),
                SqlType.INTEGER.column(
                    "moved", entry -> entry.state().running() ? entry.moved() : null),
                SqlType.BYTES.column("state", entry -> Json.bytes(entry.state()))),
            List.of(
                SqlType.TEXT.column("tenant", entry -> entry.job().tenant()),
                SqlType.TEXT.column("id", entry -> entry.job().id())));
    writeRefusals =
        BulkWrite.insert(
            version.name(JobModel.REFUSALS),
            List.of(
                SqlType.TEXT.column("tenant", LoggedEvent::tenant),
                SqlType.TEXT.column("job", event -> JobKey.of(event.stream()).id()),
                SqlType.INTEGER.column("sequence", LoggedEvent::sequence),
                SqlType.INTEGER.column("position", LoggedEvent::place)));
    writeFirings =
        BulkWrite.upsert(
            version.name(JobModel.SCHEDULES),
            List.of(
                SqlType.INTEGER.column("fired_us", firing -> LogEntry.micros(firing.getValue()))),
            List.of(SqlType.TEXT.column("schedule", Map.Entry::getKey)));
  }

  @Override
  public void apply(LoggedEvent event) {
    if (event.payload() instanceof ScheduleFirings.Fired fired) {
      firings.put(event.stream().parts().get(0), fired.at());
      return;
    }
    JobKey job = JobKey.of(event.stream());
    if (event.payload() instanceof JobEvent.Started start) {
      changed.put(job, new Entry(job, event.position(), event.position(), JobState.of(start)));
    } else {
      Entry before = changed.containsKey(job) ? changed.get(job) : written.get(job, this::read);
      JobState after = before.state().after((JobEvent) event.payload());
      changed.put(job, new Entry(job, before.position(), event.position(), after));
      if (after.refused() > before.state().refused()) {
        refusals.add(event);
      }
    }
    if (changed.size() + refusals.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    writeJobs.write(sql, changed.values());
    writeRefusals.write(sql, refusals);
    writeFirings.write(sql, firings.entrySet());
    written.putAll(changed);
    changed.clear();
    refusals.clear();
    firings.clear();
  }

  @Override
  public void applyToCache(LoggedEvent event) {
    written.invalidate(JobKey.of(event.stream()));
  }

  static JobState state(byte[] stored) {
    return Json.MAPPER.readValue(stored, JobState.class);
  }

  private Entry read(JobKey job) {
    return JdbcStatements.first(
            sql,
            "select position, state from " + table + " where tenant = ? and id = ?",
            row -> new Entry(job, row.getLong(1), 0, state(row.getBytes(2))),
            job.tenant(),
            job.id())
        .orElseThrow();
  }
}
