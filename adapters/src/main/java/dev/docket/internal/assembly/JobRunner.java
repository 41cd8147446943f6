package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.JobTable;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.PeriodicTask;
import dev.docket.internal.support.Threads;
import dev.docket.maintenance.Job;
import dev.docket.proof.Verification;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jooq.DSLContext;

/**
 * Runs long maintenance jobs in the background, and stores their progress for every node to read.
 */
final class JobRunner implements AutoCloseable {

  private static final int MAX_RUNNING = 2;
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(1);
  private static final String NOT_STORED = "A job's progress was not stored";
  private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");

  private final Supplier<ReadStore> store;

  /** This node's jobs, until their end has been reported. */
  private final Map<String, Job> localJobs = new ConcurrentHashMap<>();

  private final ExecutorService workers =
      Executors.newCachedThreadPool(Threads.named("docket-job"));
  private final PeriodicTask reporter = new PeriodicTask("docket-job-reports");

  JobRunner(Supplier<ReadStore> store) {
    this.store = store;
    reporter.start(REPORT_INTERVAL, NOT_STORED, this::report);
  }

  synchronized Job start(
      String kind, long events, Function<ProgressListener, Optional<Verification>> work) {
    if (localJobs.values().stream().filter(job -> job.state() == Job.State.RUNNING).count()
        >= MAX_RUNNING) {
      throw ErrorCode.OVERLOADED.refusal("This node is running " + MAX_RUNNING + " jobs already.");
    }
    String id = UUID.randomUUID().toString();
    var job = new Job(id, kind, Job.State.RUNNING, 0, events, null, null);
    write(JobTable::add, job);
    localJobs.put(id, job);
    workers.execute(() -> run(job, work));
    return job;
  }

  Job find(String id) {
    if (id == null || !ID.matcher(id).matches()) {
      throw unknown();
    }
    return Optional.ofNullable(localJobs.get(id))
        .or(() -> store.get().read(snapshot -> JobTable.find(snapshot.sql(), id)))
        .orElseThrow(JobRunner::unknown);
  }

  private static RuntimeException unknown() {
    return ErrorCode.NOT_FOUND.refusal("There is no such job.");
  }

  private void run(Job started, Function<ProgressListener, Optional<Verification>> work) {
    String id = started.jobId();
    try {
      Optional<Verification> found =
          work.apply(
              (position, head) -> {
                if (workers.isShutdown()) {
                  throw ErrorCode.OVERLOADED.refusal("The node is stopping. Start the job again.");
                }
                localJobs.put(id, started.at(position, head));
              });
      localJobs.computeIfPresent(id, (key, job) -> job.done(found.orElse(null)));
    } catch (RuntimeException | Error failure) { // Otherwise the job would appear to run for ever.
      localJobs.computeIfPresent(id, (key, job) -> job.failed(Faults.problem(failure)));
    }
  }

  private void report() {
    for (Job job : List.copyOf(localJobs.values())) {
      write(JobTable::update, job);
      if (job.state() != Job.State.RUNNING) {
        localJobs.remove(job.jobId());
      }
    }
  }

  private void write(BiConsumer<DSLContext, Job> statement, Job job) {
    store
        .get()
        .runJob(
            connection -> {
              statement.accept(connection.sql(), job);
              connection.commit();
              return job;
            });
  }

  /** Running jobs stop at their next step. */
  @Override
  public void close() {
    Threads.drain(workers);
    reporter.close();
    Faults.reporting(NOT_STORED, this::report).run();
  }
}
