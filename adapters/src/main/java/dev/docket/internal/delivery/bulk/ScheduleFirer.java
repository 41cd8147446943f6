package dev.docket.internal.delivery.bulk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.bulk.JobEvent;
import dev.docket.internal.bulk.JobKey;
import dev.docket.internal.bulk.JobService;
import dev.docket.internal.bulk.ScheduleKeys;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.AbsentTenant;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.bulk.JobSelection;
import dev.docket.internal.projection.bulk.ScheduleTimes;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.RowCountTable;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fires schedules. A firing starts a job in each tenant where it selects anything, and is then
 * recorded once for all of them. Any node may repeat any of this, since a job's id follows from its
 * firing.
 */
record ScheduleFirer(ReadStore store, ScheduleTimes times, JobService jobs) {

  private static final int TENANTS_AT_ONCE = 64;
  private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(5);

  /**
   * The schedule whose firing is first. One whose last firing still has a job running is left out,
   * so that each firing sees the work of the one before. So is one that an arriving tenant has
   * missed.
   */
  Optional<ScheduleTimes.Times> first(
      ReadSnapshot snapshot, List<JobReader.Running> running, MoveStatus move) {
    Set<String> busy =
        running.stream()
            .flatMap(job -> Stream.ofNullable(job.firing()))
            .collect(Collectors.toCollection(HashSet::new));
    if (move.last() instanceof MoveEvent.Arrived arrived) {
      busy.addAll(arrived.missed());
    }
    return times.all(snapshot).stream()
        .filter(each -> !busy.contains(each.key()))
        .min(Comparator.comparing(ScheduleTimes.Times::next));
  }

  /** Fires a schedule that is due, and passes on each job that this node started for it. */
  void fire(Program program, ScheduleTimes.Times due, Consumer<JobKey> started) {
    Schedule schedule = due.schedule();
    Instant at =
        schedule.runsAllMissed() ? due.next() : schedule.cron().latest(due.next(), jobs.now());
    JobEvent.Firing firing = ScheduleKeys.firing(program, schedule, at);
    Entity entity =
        program
            .blueprint()
            .entity(
                requireNonNull(program.blueprint().actions().get(schedule.call().action()))
                    .entity());
    List<String> tenants =
        store.read(
            snapshot -> {
              String absent = AbsentTenant.in(snapshot.log());
              return RowCountTable.tenants(snapshot, program.codec(entity).id()).stream()
                  .filter(tenant -> !tenant.equals(absent))
                  .toList();
            });
    for (int from = 0; from < tenants.size(); from += TENANTS_AT_ONCE) {
      List<String> some = tenants.subList(from, Math.min(tenants.size(), from + TENANTS_AT_ONCE));
      Map<JobKey, CompletableFuture<Boolean>> opened = new LinkedHashMap<>();
      for (String tenant : some) {
        JobKey job = JobKey.forFiring(tenant, firing);
        start(program, schedule, firing, tenant)
            .ifPresent(start -> opened.put(job, jobs.openForFiring(job, start)));
      }
      opened.forEach(
          (job, launched) -> {
            if (Faults.await(launched)) {
              started.accept(job);
            }
          });
    }
    Faults.await(jobs.recordFiring(firing));
  }

  /**
   * Starts one tenant's jobs for the firings from some instants until it arrived, which this log
   * may have recorded without it. Returns the running jobs that a further firing has to wait for.
   */
  List<JobKey> fireMissed(String tenant, Map<String, Instant> first, Instant arrivedAt) {
    Program program = store.read(ReadSnapshot::program);
    List<JobKey> awaited = new ArrayList<>();
    for (ScheduleTimes.Times each : store.read(times::all)) {
      List<JobEvent.Firing> firings =
          firings(program, each, first.getOrDefault(each.key(), Instant.MAX), arrivedAt);
      for (JobEvent.Firing firing :
          store.read(snapshot -> afterLastJob(snapshot, tenant, firings))) {
        List<JobKey> running = store.read(snapshot -> runningJobs(snapshot, tenant, each.key()));
        if (awaited.addAll(running)) {
          break;
        }
        JobKey job = JobKey.forFiring(tenant, firing);
        start(program, each.schedule(), firing, tenant)
            .ifPresent(start -> Faults.await(jobs.open(job, start, null, false)));
      }
    }
    return awaited;
  }

  /**
   * Up to the arrival, or to a firing that a node with a faster clock has recorded just after it.
   */
  private static List<JobEvent.Firing> firings(
      Program program, ScheduleTimes.Times times, Instant first, Instant arrivedAt) {
    Schedule schedule = times.schedule();
    Instant last = requireNonNullElse(times.last(), arrivedAt);
    Instant until =
        last.isAfter(arrivedAt) && last.isBefore(arrivedAt.plus(MAX_CLOCK_SKEW)) ? last : arrivedAt;
    List<JobEvent.Firing> firings = new ArrayList<>();
    for (Instant at = first; !at.isAfter(until); at = schedule.cron().next(at)) {
      at = schedule.runsAllMissed() ? at : schedule.cron().latest(at, until);
      firings.add(ScheduleKeys.firing(program, schedule, at));
    }
    return firings;
  }

  private static List<JobEvent.Firing> afterLastJob(
      ReadSnapshot snapshot, String tenant, List<JobEvent.Firing> firings) {
    var reader = new JobReader(snapshot);
    int from = firings.size();
    while (from > 0 && reader.find(JobKey.forFiring(tenant, firings.get(from - 1))).isEmpty()) {
      from--;
    }
    return firings.subList(from, firings.size());
  }

  private static List<JobKey> runningJobs(ReadSnapshot snapshot, String tenant, String key) {
    return new JobReader(snapshot)
        .running().stream()
            .filter(each -> key.equals(each.firing()) && each.job().tenant().equals(tenant))
            .map(JobReader.Running::job)
            .toList();
  }

  /** The event that starts a job for a schedule. */
  static JobEvent.Started started(
      Program program,
      Schedule schedule,
      JobEvent.Firing firing,
      Actor by,
      long upTo,
      long total,
      Instant now,
      @Nullable String traceparent) {
    var terms =
        new JobEvent.Terms(
            Actor.system(by.tenant()),
            program.generation(),
            schedule.call().action(),
            null,
            traceparent);
    return new JobEvent.Started(now, by.id(), terms, firing, upTo, total, firing.key());
  }

  /**
   * Empty if nothing is selected. A selection that fails is left to its job, so it holds up no
   * other tenant.
   */
  private Optional<JobEvent.Started> start(
      Program program, Schedule schedule, JobEvent.Firing firing, String tenant) {
    Actor system = Actor.system(tenant);
    try {
      return store.read(
          snapshot -> {
            if (snapshot.program().generation() != program.generation()) {
              throw ErrorCode.OVERLOADED.refusal("A program was deployed during the firing.");
            }
            long total = JobSelection.ofSchedule(snapshot, schedule, tenant, firing.at()).count();
            return total == 0
                ? Optional.empty()
                : Optional.of(
                    started(
                        program,
                        schedule,
                        firing,
                        system,
                        snapshot.position(),
                        total,
                        jobs.now(),
                        null));
          });
    } catch (RuntimeException failure) {
      if (JobDriver.isOutage(Faults.problem(failure))) {
        throw failure;
      }
      return Optional.of(
          started(program, schedule, firing, system, store.tail().position(), 0, jobs.now(), null));
    }
  }
}
