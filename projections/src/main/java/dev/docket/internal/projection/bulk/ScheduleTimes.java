package dev.docket.internal.projection.bulk;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListSchedules;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.bulk.ScheduleKeys;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.tenancy.Membership;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out each schedule's next firing. That follows its last firing, or else the deployment that
 * added it or changed its times or action, so a new schedule never fires for the past.
 */
public final class ScheduleTimes {

  private final ProgramCache programs;

  /** When each schedule of a program began to count, by key. */
  private final Cache<Program, Map<String, Instant>> beginnings =
      Caffeine.newBuilder().weakKeys().build();

  /** A schedule, its last firing if it has had one, and its first that is not recorded. */
  public record Times(Schedule schedule, String key, @Nullable Instant last, Instant next) {}

  public ScheduleTimes(ProgramCache programs) {
    this.programs = programs;
  }

  /** In order of name. */
  public List<Times> all(ReadSnapshot snapshot) {
    Program program = snapshot.program();
    if (program.blueprint().schedules().isEmpty()) {
      return List.of();
    }
    Map<String, Instant> fired = new JobReader(snapshot).lastFirings();
    Map<String, Instant> begun = beginnings.get(program, first -> new ConcurrentHashMap<>());
    List<Times> all = new ArrayList<>();
    for (Schedule schedule : program.blueprint().schedules().values()) {
      String key = ScheduleKeys.of(program, schedule);
      Instant last = fired.getOrDefault(key, Instant.MIN);
      Instant due = fired.containsKey(key) ? schedule.cron().next(last) : Instant.MIN;
      Instant since =
          begun.computeIfAbsent(
              key,
              absent ->
                  Collections.max(
                      List.of(unchangedSince(snapshot, key, due), logAddedAt(snapshot.log()))));
      Instant next = schedule.cron().next(last.isAfter(since) ? last : since);
      all.add(new Times(schedule, key, fired.get(key), next));
    }
    return all;
  }

  /** The schedules as an operator or auditor of one tenant sees them. */
  public ListSchedules.Answer list(ReadSnapshot snapshot, Actor actor) {
    actor.require(Roles.OPERATOR, Roles.AUDITOR);
    var jobs = new JobReader(snapshot);
    List<ListSchedules.Entry> entries = new ArrayList<>();
    for (Times times : all(snapshot)) {
      Schedule schedule = times.schedule();
      List<BulkJob> last = jobs.list(new ListBulkJobs(actor, schedule.token(), null, 1)).jobs();
      entries.add(
          new ListSchedules.Entry(
              schedule.token(),
              schedule.cron().text(),
              snapshot.program().blueprint().timeZone().getId(),
              schedule.call().action(),
              times.last(),
              times.next(),
              last.isEmpty() ? null : last.get(0)));
    }
    return new ListSchedules.Answer(entries);
  }

  /**
   * Deployments before the firing that is {@code due} next cannot drop it, so it links no program
   * unless a firing was missed or there has been none.
   */
  private Instant unchangedSince(ReadSnapshot snapshot, String key, Instant due) {
    LogReader log = snapshot.log();
    List<Long> journals = ProgramCache.deploymentPositions(log);
    for (int generation = Math.toIntExact(snapshot.program().generation()); ; generation--) {
      LoggedEvent seed =
          LogFormat.CODEC.decode(log.at(journals.get(generation - 1) - 1).orElseThrow());
      Instant deployedAt = ((DeploymentSeed) seed.payload()).at();
      if (deployedAt.isBefore(due)
          || !continues(
              new Renames(programs.generation(log, generation - 1), snapshot.program()), key)) {
        return deployedAt;
      }
    }
  }

  /** A further log gets deployments that are older than itself, and has missed no firing. */
  private static Instant logAddedAt(LogReader log) {
    String named = LogFormat.CODEC.nameOf(Membership.Named.class).value();
    return log.at(1)
        .filter(first -> first.type().equals(named))
        .map(LogEntry::time)
        .orElse(Instant.MIN);
  }

  /** Whether the earlier program has the schedule too, with the same times and the same action. */
  private static boolean continues(Renames renames, String key) {
    Schedule was = ScheduleKeys.find(renames.from(), key).orElse(null);
    return was != null
        && renames.from().blueprint().timeZone().equals(renames.to().blueprint().timeZone())
        && ScheduleKeys.successor(renames, key, was.call().action())
            .filter(is -> is.cron().text().equals(was.cron().text()))
            .isPresent();
  }
}
