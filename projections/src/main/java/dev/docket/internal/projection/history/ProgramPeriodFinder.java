package dev.docket.internal.projection.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the ranges of the log in which computed values differed from those that a program would
 * give.
 */
public final class ProgramPeriodFinder {
  private static final Cache<Program, List<ProgramPeriod>> KNOWN =
      Caffeine.newBuilder().weakKeys().build();

  private ProgramPeriodFinder() {}

  /**
   * The period that contains a position. Empty if the program in force gives the values of that
   * time.
   */
  public static Optional<ProgramPeriod> at(ReadSnapshot snapshot, long position) {
    LogReader log = snapshot.log();
    List<ProgramPeriod> periods = before(log.chain(), snapshot.program());
    if (position >= log.arrival() || periods.isEmpty()) {
      return periods.stream().filter(period -> period.span().contains(position)).findFirst();
    }
    long generation =
        ProgramCache.deploymentsIn(log).stream().filter(end -> end <= position).count();
    return periods.stream()
        .filter(period -> period.span().containsGeneration(generation))
        .findFirst();
  }

  /** The periods before a program, which must be in the log. */
  static List<ProgramPeriod> before(LogReader log, Program program) {
    return KNOWN.get(program, key -> find(log, key));
  }

  /**
   * Walks back through the deployments. Consecutive programs with no changed definition form one
   * period, which the last of them represents, unless it lacks a field that came back later.
   */
  private static List<ProgramPeriod> find(LogReader log, Program present) {
    List<Long> deployments = ProgramCache.deploymentPositions(log);
    List<ProgramPeriod> periods = new ArrayList<>();
    FieldLineage walked = FieldLineage.between(present, present);
    FieldLineage period = walked;
    LogSpan.Bound till = LogSpan.ALL.till();
    for (int later = Math.toIntExact(present.generation()) - 1; later > 0; later--) {
      FieldLineage step =
          FieldLineage.between(
              ProgramCache.linkAt(log, deployments.get(later - 1)), walked.earlier());
      walked = step.andThen(walked);
      if (!DefinitionChanges.changedEntities(step).isEmpty() || !period.covers(walked)) {
        var from = new LogSpan.Bound(log.endOfUnit(deployments.get(later)), later + 1L);
        addIfChanged(periods, period, new LogSpan(from, till));
        period = walked;
        till = from;
      }
    }
    addIfChanged(periods, period, new LogSpan(LogSpan.ALL.from(), till));
    return List.copyOf(periods);
  }

  private static void addIfChanged(
      List<ProgramPeriod> periods, FieldLineage lineage, LogSpan span) {
    Set<Integer> changed = DefinitionChanges.changedEntities(lineage);
    if (!changed.isEmpty()) {
      periods.add(new ProgramPeriod(lineage, changed, span));
    }
  }
}
