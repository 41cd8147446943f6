package dev.docket.internal.delivery.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.JobState;
import dev.docket.internal.bulk.JobSteps;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.bulk.JobSelection;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.support.Faults;
import dev.docket.query.QueryLimits;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one job forward on this node, a page of instances at a time. It holds nothing that matters
 * after a kill: each page starts from the cursor in the log.
 */
final class JobDriver {

  private static final Logger LOG = LoggerFactory.getLogger(JobDriver.class);

  /**
   * After this many faults in a row, an instance counts as refused. A fault outside any request
   * fails the job.
   */
  static final int MAX_TRIES = 5;

  private static final int SMOOTHING = 16;
  private static final int MAX_WINDOW = 256;

  /**
   * Other callers of the tenant queue behind the steps in flight, so those should take no longer.
   */
  private static final long QUEUED_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** A page is given up after this long, so that other jobs run and no selection grows old. */
  private static final long PAGE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int WINDOWS_PER_PAGE = 8;

  private final JobKey job;
  private final ReadStore store;
  private final JobPages pages;
  private final JobService jobs;
  private final JobSteps steps;

  /**
   * A moving average of the writer's time for a step. It starts high, so the first window is small.
   */
  private long stepNanos = QUEUED_NANOS / 8;

  private int faults;

  /**
   * The instance that was stale last. It has been selected again, and now runs whatever its
   * version.
   */
  private @Nullable String reselected;

  private volatile Instant notBefore = Instant.MIN;

  /** What to do after a page. */
  enum Next {
    GO_ON,
    /** Until {@link #notBefore}. */
    WAIT,
    /** The job has ended, or another node is running it. */
    LEAVE
  }

  private record InFlight(String id, CompletableFuture<JobSteps.Result> outcome) {}

  JobDriver(JobKey job, ReadStore store, JobPages pages, JobService jobs, JobSteps steps) {
    this.job = job;
    this.store = store;
    this.pages = pages;
    this.jobs = jobs;
    this.steps = steps;
  }

  Instant notBefore() {
    return notBefore;
  }

  synchronized Next runPage() {
    try {
      JobState state = read();
      return state == null || !state.running() ? Next.LEAVE : runOrFail(state);
    } catch (RuntimeException failure) {
      if (!(failure instanceof RefusedException refused
          && refused.problem().is(ErrorCode.OVERLOADED))) {
        Faults.report("A job will be taken up again", failure);
      }
      notBefore = jobs.now().plusSeconds(1);
      return Next.WAIT;
    }
  }

  /** Throws while the store is busy or away, which never fails a job. */
  private Next runOrFail(JobState state) {
    try {
      return runPage(state);
    } catch (RuntimeException failure) {
      Problem problem = Faults.problem(failure);
      if (isOutage(problem)) {
        throw failure;
      }
      boolean mayPass = problem.kind() == ErrorKind.TIMEOUT || problem.is(ErrorCode.INTERNAL_ERROR);
      return mayPass && !isLastTry()
          ? backOff()
          : finish(state, requireNonNullElse(read(), state).cursor(), problem);
    }
  }

  static boolean isOutage(Problem problem) {
    return problem.is(ErrorCode.OVERLOADED) || problem.is(ErrorCode.STORE_UNAVAILABLE);
  }

  private @Nullable JobState read() {
    return store.read(snapshot -> new JobReader(snapshot).find(job)).orElse(null);
  }

  private Next runPage(JobState state) {
    JobPages.Page page =
        pages.next(job, state, Math.min(QueryLimits.MAX_PAGE_ROWS, window() * WINDOWS_PER_PAGE));
    Deque<InFlight> inFlight = new ArrayDeque<>();
    Deque<JobSelection.Match> unsent = new ArrayDeque<>(page.matches().matches());
    String cursor = state.cursor();
    long deadline = System.nanoTime() + PAGE_NANOS;
    try {
      do {
        while (inFlight.size() < window()
            && !unsent.isEmpty()
            && (inFlight.isEmpty() || System.nanoTime() - deadline < 0)) {
          JobSelection.Match match = unsent.remove();
          inFlight.add(
              send(page, cursor, match, isLastTry() && Objects.equals(cursor, state.cursor())));
          cursor = match.id();
        }
        Optional<Next> stop = Optional.ofNullable(inFlight.poll()).flatMap(this::await);
        if (stop.isPresent()) {
          return stop.get();
        }
      } while (!inFlight.isEmpty() || (!unsent.isEmpty() && System.nanoTime() - deadline < 0));
    } finally {
      inFlight.forEach(step -> step.outcome().handle((outcome, failure) -> true).join());
    }
    return unsent.isEmpty() && !page.matches().more() ? finish(state, cursor, null) : Next.GO_ON;
  }

  private InFlight send(
      JobPages.Page page, @Nullable String follows, JobSelection.Match match, boolean lastTry) {
    Long version = page.checksVersions() && !match.id().equals(reselected) ? match.version() : null;
    return new InFlight(
        match.id(),
        steps.send(new JobSteps.Step(page.batch(), follows, match.id(), version, lastTry)));
  }

  /** Empty if the step advanced. If not, neither will any that follow it. */
  private Optional<Next> await(InFlight step) {
    JobSteps.Result result = Faults.await(step.outcome());
    stepNanos += (result.nanos() - stepNanos) / SMOOTHING;
    return switch (result.outcome()) {
      case ADVANCED -> {
        faults = 0;
        yield Optional.empty();
      }
      case STALE -> {
        reselected = step.id();
        // The rest of the window was wasted, and may be again.
        stepNanos = Math.min(2 * stepNanos + QUEUED_NANOS / MAX_WINDOW, QUEUED_NANOS);
        yield Optional.of(Next.GO_ON);
      }
      case FAULT -> Optional.of(backOff());
      case SUPERSEDED -> Optional.of(Next.LEAVE);
    };
  }

  /** How many steps may be in flight. */
  private int window() {
    return (int) Math.min(MAX_WINDOW, 1 + QUEUED_NANOS / Math.max(1, stepNanos));
  }

  private boolean isLastTry() {
    return faults >= MAX_TRIES - 1;
  }

  private Next backOff() {
    notBefore = jobs.now().plusSeconds(1L << faults++);
    return Next.WAIT;
  }

  private Next finish(JobState state, @Nullable String cursor, @Nullable Problem error) {
    if (Faults.await(jobs.finish(job, cursor, state.terms(), error)) && error != null) {
      LOG.warn("Job {} has failed with {}", job.id(), error.code());
    }
    return Next.LEAVE;
  }
}
