package dev.docket.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.deployment.DeploymentJournal;
import dev.docket.deployment.Lineage;
import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.log.LogReader;
import dev.docket.readmodel.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the ranges of the log in which computed values differed from those that a program would
 * give.
 */
public final class Eras {
  private static final String STREAM = DeploymentJournal.STREAM.encode();
  private static final String JOURNAL = Format.CODEC.nameOf(DeploymentJournal.class).value();
  private static final Cache<Program, List<Era>> KNOWN = Caffeine.newBuilder().weakKeys().build();

  private Eras() {}

  /**
   * The period that contains a position. Empty if the program itself gives the values of that time.
   */
  public static Optional<Era> at(LogReader log, Program program, long position) {
    return before(log, program).stream().filter(era -> era.holds(position)).findFirst();
  }

  /** The periods before a program, which must be in the log. */
  static List<Era> before(LogReader log, Program program) {
    return KNOWN.get(program, key -> find(log, key));
  }

  /**
   * Walks back through the deployments. Consecutive programs with no changed definition form one
   * period, which the last of them represents.
   */
  private static List<Era> find(LogReader log, Program present) {
    List<Long> deployments = log.positions(STREAM, JOURNAL);
    List<Era> eras = new ArrayList<>();
    Lineage walked = Lineage.between(present, present);
    Lineage era = walked;
    long till = Long.MAX_VALUE;
    for (int later = Math.toIntExact(present.generation()) - 1; later > 0; later--) {
      Lineage step = Lineage.between(program(log, deployments.get(later - 1)), walked.earlier());
      walked = step.andThen(walked);
      if (!Definitions.changedEntities(step).isEmpty()) {
        long from = log.endOfUnit(deployments.get(later));
        addIfChanged(eras, era, from, till);
        era = walked;
        till = from;
      }
    }
    addIfChanged(eras, era, 0, till);
    return List.copyOf(eras);
  }

  private static void addIfChanged(List<Era> eras, Lineage lineage, long from, long till) {
    Set<Integer> changed = Definitions.changedEntities(lineage);
    if (!changed.isEmpty()) {
      eras.add(new Era(lineage, changed, from, till));
    }
  }

  private static Program program(LogReader log, long position) {
    return Programs.link(
        (DeploymentJournal) Format.CODEC.decode(log.at(position).orElseThrow()).payload());
  }
}
