package dev.docket.internal.delivery.bulk;

import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.JobSteps;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.AbsentTenant;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.bulk.ScheduleTimes;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fires the schedules that are due, and has each running job driven. Jobs take turns on a few
 * threads, a page at a time.
 *
 * <p>The lease's holder drives every job. A node that no holder works for drives those that it has
 * started, and any that has stood still for a while. Two nodes on one job only waste effort.
 */
public final class JobDispatcher implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(JobDispatcher.class);
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration TAKEOVER_AFTER = Duration.ofSeconds(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);
  private static final int THREADS = 4;

  private final ReadStore store;
  private final JobService jobs;
  private final ScheduleFirer firer;
  private final Function<JobKey, JobDriver> newDriver;
  private final Supplier<WriterRole> role;
  private final Map<JobKey, Tracked> tracked = new ConcurrentHashMap<>();
  private final AtomicInteger driven = new AtomicInteger();
  private final ExecutorService workers =
      Executors.newFixedThreadPool(THREADS, Threads.named("docket-bulk"));
  private final Semaphore wakeups = new Semaphore(0);

  /** Each page under way holds a permit. */
  private final Semaphore pages = new Semaphore(THREADS);

  private volatile @Nullable Thread thread;

  /**
   * Whether {@link #runDue} did anything and, if it did not, when there is next something to do.
   */
  public record Round(boolean worked, Optional<Instant> next) {}

  /** What one snapshot says is to be done. */
  private record Work(
      Program program, List<JobReader.Running> running, Optional<ScheduleTimes.Times> firing) {}

  /** A running job, as this node has seen it. */
  private final class Tracked {
    final JobDriver driver;
    final AtomicBoolean busy = new AtomicBoolean();
    volatile boolean owned;
    long moved;
    long takeoverNanos;

    Tracked(JobKey job) {
      driver = newDriver.apply(job);
    }

    /** The wait differs between nodes, so that they seldom take over together. */
    void observe(long position) {
      if (role.get() == WriterRole.HOLDER) {
        owned = true;
      } else if (position != moved) {
        moved = position;
        long wait = TAKEOVER_AFTER.toNanos();
        takeoverNanos = System.nanoTime() + wait + ThreadLocalRandom.current().nextLong(wait / 2);
      } else if (System.nanoTime() - takeoverNanos > 0) {
        owned = true;
      }
    }
  }

  public JobDispatcher(
      ReadStore store,
      ProgramCache programs,
      ScheduleTimes times,
      JobService jobs,
      JobSteps steps,
      Supplier<WriterRole> role) {
    this.store = store;
    this.jobs = jobs;
    this.role = role;
    firer = new ScheduleFirer(store, times, jobs);
    var selections = new JobPages(store, programs, jobs);
    newDriver = job -> new JobDriver(job, store, selections, jobs, steps);
  }

  /** Works in the background from now on. */
  public synchronized void start() {
    if (thread == null && !workers.isShutdown()) {
      Thread background = Threads.named("docket-scheduler").newThread(this::run);
      thread = background;
      background.start();
    }
  }

  /** Begins no further page until {@link #start}, and gives those under way a while to end. */
  public synchronized void stop() {
    Thread background = thread;
    thread = null;
    wakeups.release();
    try {
      if (background != null) {
        background.join();
      }
      if (pages.tryAcquire(THREADS, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        pages.release(THREADS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Drives a job that this node has just set running. */
  void adopt(JobKey key) {
    Tracked job = tracked.computeIfAbsent(key, Tracked::new);
    job.owned = true;
    drive(job);
  }

  /** By key, each schedule's first firing that is not recorded. */
  public Map<String, Instant> nextFirings(ReadSnapshot snapshot) {
    return firer.times().all(snapshot).stream()
        .collect(Collectors.toMap(ScheduleTimes.Times::key, ScheduleTimes.Times::next));
  }

  /** The keys of those of some {@link #nextFirings} that are due. */
  public List<String> due(Map<String, Instant> firings) {
    Instant now = jobs.now();
    return firings.keySet().stream()
        .filter(key -> !firings.getOrDefault(key, now).isAfter(now))
        .sorted()
        .toList();
  }

  /**
   * Takes over a tenant that has moved here: starts the firings that it missed between the two
   * logs, and drives its jobs. Returns false, to be called again, if a firing waits for the one
   * before.
   *
   * @param missed the other log's {@link #nextFirings} when the tenant left
   */
  public boolean takeOver(String tenant, Map<String, Instant> missed, Instant arrivedAt) {
    List<JobKey> awaited = firer.fireMissed(tenant, missed, arrivedAt);
    awaited.stream()
        .map(job -> tracked.computeIfAbsent(job, Tracked::new).driver)
        .filter(driver -> !driver.notBefore().isAfter(jobs.now()))
        .forEach(JobDriver::runPage);
    store.read(snapshot -> new JobReader(snapshot).running()).stream()
        .map(JobReader.Running::job)
        .filter(job -> job.tenant().equals(tenant))
        .forEach(this::adopt);
    return awaited.isEmpty();
  }

  /**
   * On the calling thread, runs the jobs as far as they go, or else fires one schedule that is due.
   */
  public Round runDue() {
    Work work = store.read(this::work);
    Instant now = jobs.now();
    tracked
        .keySet()
        .retainAll(work.running().stream().map(JobReader.Running::job).collect(Collectors.toSet()));
    List<Instant> times = new ArrayList<>();
    boolean worked = false;
    for (JobReader.Running running : work.running()) {
      JobDriver driver = tracked.computeIfAbsent(running.job(), Tracked::new).driver;
      times.add(driver.notBefore());
      boolean more = !driver.notBefore().isAfter(now);
      worked |= more;
      while (more) {
        more = driver.runPage() == JobDriver.Next.GO_ON;
      }
    }
    ScheduleTimes.Times firing = work.firing().orElse(null);
    if (firing != null) {
      times.add(firing.next());
      if (!worked && !firing.next().isAfter(now)) {
        firer.fire(work.program(), firing, job -> {});
        worked = true;
      }
    }
    return new Round(worked, times.stream().min(Comparator.naturalOrder()));
  }

  private Work work(ReadSnapshot snapshot) {
    List<JobReader.Running> running = new JobReader(snapshot).running();
    if (running.isEmpty() && snapshot.program().blueprint().schedules().isEmpty()) {
      return new Work(snapshot.program(), running, Optional.empty());
    }
    MoveStatus move = MoveStatus.in(snapshot.log());
    String absent = AbsentTenant.in(snapshot.log());
    running.removeIf(each -> each.job().tenant().equals(absent));
    return new Work(snapshot.program(), running, firer.first(snapshot, running, move));
  }

  private void run() {
    LogTail.State seen = null;
    Instant next = Instant.MIN;
    while (Thread.currentThread().equals(thread)) {
      LogTail.State log = store.tail().state();
      if (role.get() == WriterRole.STANDBY) {
        seen = null;
        next = Instant.MAX;
      } else if (!log.equals(seen) || !tracked.isEmpty() || !jobs.now().isBefore(next)) {
        try {
          next = scan();
          seen = log;
        } catch (RuntimeException failure) {
          LOG.warn(
              "Jobs and schedules will be taken up again: {}", Faults.problem(failure).message());
          seen = null;
          next = Instant.MAX;
        }
      }
      await(next);
    }
  }

  private void await(Instant next) {
    Instant now = jobs.now();
    Duration wait =
        next.isAfter(now.plus(POLL_INTERVAL)) ? POLL_INTERVAL : Duration.between(now, next);
    try {
      if (wakeups.tryAcquire(wait.toMillis() + 1, TimeUnit.MILLISECONDS)) {
        wakeups.drainPermits();
      }
    } catch (InterruptedException interrupted) {
      thread = null;
    }
  }

  /** Returns when a schedule is next due. */
  private Instant scan() {
    Set<JobKey> ended = new HashSet<>(tracked.keySet());
    Work work = store.read(this::work);
    for (JobReader.Running running : work.running()) {
      ended.remove(running.job());
      Tracked job = tracked.computeIfAbsent(running.job(), Tracked::new);
      job.observe(running.moved());
      drive(job);
    }
    tracked.keySet().removeAll(ended);
    Instant now = jobs.now();
    ScheduleTimes.Times firing = work.firing().orElse(null);
    if (firing == null || firing.next().isAfter(now)) {
      return firing == null ? Instant.MAX : firing.next();
    }
    firer.fire(work.program(), firing, this::adopt);
    return now;
  }

  private void drive(Tracked job) {
    if (thread != null
        && job.owned
        && role.get() != WriterRole.STANDBY
        && !job.driver.notBefore().isAfter(jobs.now())
        && job.busy.compareAndSet(false, true)) {
      driven.incrementAndGet();
      workers.execute(() -> runPage(job));
    }
  }

  private void runPage(Tracked job) {
    JobDriver.Next next = JobDriver.Next.WAIT;
    pages.acquireUninterruptibly();
    try {
      next = thread == null ? next : job.driver.runPage();
    } finally {
      pages.release();
      job.owned = next != JobDriver.Next.LEAVE;
      job.busy.set(false);
      if (next == JobDriver.Next.GO_ON) {
        drive(job);
      }
      // A firing may be waiting for the last of its schedule's jobs.
      if (driven.decrementAndGet() == 0 && next != JobDriver.Next.WAIT) {
        wakeups.release();
      }
    }
  }

  /** Stops permanently. */
  @Override
  public void close() {
    stop();
    Threads.drain(workers);
  }
}
