package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings one asynchronous read model up to a log position, in steps. Each step is one transaction
 * that locks the {@link ProjectorPosition}, so several nodes can share the work and a crash loses
 * at most one step.
 */
final class AsyncCatchUp {
  private static final long EVENTS_PER_STEP = 10_000;

  private final JobConnection connection;
  private final LogReader log;
  private final AsyncReadModel model;
  private final ProgramCache programs;

  /**
   * A projector and the position that it reached. Its cache is valid only while the stored position
   * is still that one.
   */
  private record Session(ProjectorSet projector, ProjectorPosition reached) {}

  AsyncCatchUp(JobConnection connection, AsyncReadModel model, ProgramCache programs) {
    this.connection = connection;
    this.log = connection.log();
    this.model = model;
    this.programs = programs;
  }

  /**
   * Catches up to a durable position that ends a unit of work. It stops at the head of the log if a
   * failover has since made the log shorter.
   */
  void run(long position, boolean fromStart, ProgressListener progress) {
    long target = Math.min(position, log.head());
    ProjectorPosition found = ProjectorPosition.lock(connection.sql(), model.name());
    if (fromStart || !isIntact(found)) {
      startNewVersion(found, programs.latest(log));
    }
    Session session = null;
    do {
      session = stepOrRestart(session, target, List.of());
      progress.reached(Math.min(session.reached().position(), target), target);
    } while (session.reached().position() < target);
    long large = Math.max(EVENTS_PER_STEP, model.eventsBeforeAnalysis(target));
    if (!session.reached().version().equals(found.version()) || target - found.position() > large) {
      dropOldVersions(session.reached().version());
      for (String table : tables(session.reached().version())) {
        ReadModelTables.analyze(connection.sql(), List.of(table));
        connection.commit();
      }
    }
  }

  /**
   * Applies an erasure's steps to the rows that there are, however far behind they may be, and
   * drops older versions. It also moves the position a little, which ends every other node's {@link
   * Session}.
   */
  void applyAhead(List<Long> steps) {
    ProjectorPosition found = ProjectorPosition.lock(connection.sql(), model.name());
    if (versions().isEmpty()) {
      connection.rollback();
      return;
    }
    if (!isIntact(found)) {
      found = startNewVersion(found, programs.latest(log));
    }
    Session session = stepOrRestart(null, Math.min(log.head(), found.position() + 1), steps);
    dropOldVersions(session.reached().version());
  }

  private Session stepOrRestart(@Nullable Session last, long target, List<Long> ahead) {
    try {
      return step(last, target, ahead);
    } catch (RefillNeededException outdated) {
      connection.rollback();
      startNewVersion(ProjectorPosition.lock(connection.sql(), model.name()), programs.latest(log));
      return step(null, 0, List.of());
    }
  }

  private Session step(@Nullable Session last, long target, List<Long> ahead) {
    ProjectorPosition current = ProjectorPosition.lock(connection.sql(), model.name());
    Program program = programs.latest(log);
    if (!current.shape().equals(model.shape(log, program))) {
      current = startNewVersion(current, program);
    }
    ProjectorSet projector =
        last != null && last.reached().equals(current)
            ? last.projector()
            : newProjector(current.version(), program);
    for (long position : ahead) {
      if (position > current.position()) {
        projector.apply(LogFormat.CODEC.decode(log.at(position).orElseThrow()));
      }
    }
    if (current.position() < target) {
      long upTo = log.advance(current.position(), EVENTS_PER_STEP, target);
      current = current.advancedTo(projector.over(log).step(current.position(), upTo));
      current.save(connection.sql());
    }
    connection.commit();
    return new Session(projector, current);
  }

  private ProjectorSet newProjector(ReadModelVersion version, Program program) {
    var projector = new ProjectorSet();
    projector.add(model.events(), model.projector(connection, version, program));
    return projector;
  }

  private boolean isIntact(ProjectorPosition current) {
    return current.position() <= log.head()
        && tables(current.version()).size() == current.tableCount();
  }

  /** Creates the empty tables of a new version, under a number that no existing table has. */
  private ProjectorPosition startNewVersion(ProjectorPosition old, Program program) {
    long highest =
        versions().keySet().stream()
            .mapToLong(ReadModelVersion::number)
            .reduce(old.version().number(), Math::max);
    var version = new ReadModelVersion(model.name(), highest + 1);
    model.createTables(connection, version, program);
    model.createIndexes(connection.sql(), version, program);
    var current =
        new ProjectorPosition(version, model.shape(log, program), tables(version).size(), 0);
    current.save(connection.sql());
    return current;
  }

  private void dropOldVersions(ReadModelVersion current) {
    versions()
        .forEach(
            (version, tables) -> {
              if (version.number() < current.number()) {
                ReadModelTables.drop(connection, tables);
              }
            });
  }

  private List<String> tables(ReadModelVersion version) {
    return versions().getOrDefault(version, List.of());
  }

  private Map<ReadModelVersion, List<String>> versions() {
    return ReadModelTables.list(connection.sql(), model.name());
  }
}
