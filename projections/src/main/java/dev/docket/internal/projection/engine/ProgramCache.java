package dev.docket.internal.projection.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Rollback;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the programs in the log, and links each only once. The log that is passed in must hold no
 * uncommitted deployment.
 */
public final class ProgramCache {
  private static final String STREAM = DeploymentJournal.STREAM.encode();
  private static final String JOURNAL = LogFormat.CODEC.nameOf(DeploymentJournal.class).value();

  /**
   * Keyed by the deployment's hash link, since after a failover its generation may belong to
   * another program.
   */
  private final Cache<LogMark, Program> linked = Caffeine.newBuilder().maximumSize(16).build();

  /**
   * The deployment of each generation, for each reader. A reader has one connection and so one
   * history, which lets the writer ask without a round trip.
   */
  private final Cache<LogReader, Map<Long, LogMark>> deployments =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  public Program latest(LogReader log) {
    return generation(log, deploymentPositions(log).size());
  }

  /** The program that was in force at a position of the chain. */
  public Program at(LogReader log, long position) {
    return generation(
        log, deploymentPositions(log).stream().filter(deployed -> deployed <= position).count());
  }

  public Program generation(LogReader log, long generation) {
    if (generation == 0) {
      return Program.NONE;
    }
    LogMark deployment =
        deployments
            .get(log.chain(), reader -> new ConcurrentHashMap<>())
            .computeIfAbsent(
                generation,
                key ->
                    log.chain()
                        .markAt(deploymentPositions(log).get(Math.toIntExact(generation - 1)))
                        .orElseThrow());
    return linked.get(deployment, mark -> linkAt(log, mark.position()));
  }

  /**
   * The newest program, up to this one, that passes the test. {@link Program#NONE} if none does.
   */
  public Program lastWith(LogReader log, Program newest, Predicate<Program> test) {
    Program program = newest;
    while (program.generation() > 0 && !test.test(program)) {
      program = generation(log, program.generation() - 1);
    }
    return program;
  }

  /**
   * Compares a new program with a deployed one. A revision that was in force before is a rollback.
   */
  public SchemaEvolution evolution(LogReader log, Program current, EffectiveBlueprint next) {
    List<Long> journals = deploymentPositions(log);
    long last = current.generation();
    while (last > 0
        && !journalAt(log, journals.get(Math.toIntExact(last - 1)))
            .revision()
            .equals(next.revision())) {
      last--;
    }
    return evolution(log, current, next, last == 0 || last == current.generation() ? null : last);
  }

  /** As a rollback to a generation, or as no rollback. */
  public SchemaEvolution evolution(
      LogReader log, Program current, EffectiveBlueprint next, @Nullable Long restores) {
    return new SchemaEvolution(
        current,
        next,
        restores == null
            ? null
            : new Rollback(restores, current.generation(), each -> generation(log, each)));
  }

  public static Program link(DeploymentJournal journal) {
    return new Program(journal.generation(), Linker.relink(journal.blueprint()), journal.layout());
  }

  /**
   * The positions of the deployments' journals in the chain, of which the first made generation 1.
   */
  public static List<Long> deploymentPositions(LogReader log) {
    return log.chain().positions(STREAM, JOURNAL);
  }

  /** For each deployment, a position within its unit of work, as the given log counts them. */
  public static List<Long> deploymentsIn(LogReader log) {
    List<Long> positions = new ArrayList<>();
    log.arrived()
        .ifPresent(
            arrived -> arrived.deployments().forEach(each -> positions.add(each.position())));
    List<Long> journals = deploymentPositions(log);
    positions.addAll(journals.subList(positions.size(), journals.size()));
    return positions;
  }

  /** The program that was in force when an event of the chain was first appended. */
  public Program of(LogReader log, LoggedEvent event) {
    return event.copy() == null
        ? at(log, event.position())
        : generation(log, event.copy().generation());
  }

  /** Links the program whose deployment's journal is at a position, without the cache. */
  public static Program linkAt(LogReader log, long position) {
    return link(journalAt(log, position));
  }

  private static DeploymentJournal journalAt(LogReader log, long position) {
    return (DeploymentJournal)
        LogFormat.CODEC.decode(log.chain().at(position).orElseThrow()).payload();
  }
}
