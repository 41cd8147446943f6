package dev.docket.internal.projection.engine;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/**
 * New versions of some read models, while they are filled from the log. Until the writer installs
 * them, nothing reads them and the old versions stay in force.
 */
public final class ReadModelRebuild {
  /** At the swap, the writer itself applies at most about this many events. */
  private static final long SWAP_LAG = 2_000;

  private static final long EVENTS_PER_COMMIT = 50_000;

  private final JobConnection connection;
  private final Program program;
  private final Map<ReadModel<?>, ReadModelVersion> versions = new LinkedHashMap<>();
  private final Map<String, ReadModelCatalog.Pointer> pointers = new HashMap<>();
  private long position;

  ReadModelRebuild(
      JobConnection connection, List<ReadModel<?>> models, Program program, long firstVersion) {
    this.connection = connection;
    this.program = program;
    models.forEach(
        model -> versions.put(model, new ReadModelVersion(firstVersion + versions.size())));
  }

  public JobConnection connection() {
    return connection;
  }

  /** The last position that the new tables hold. */
  public long position() {
    return position;
  }

  public ReadModelVersion version(ReadModel<?> model) {
    return requireNonNull(pointers.get(model.name()), model.name()).version();
  }

  void fill(ProgressListener listener) {
    versions.forEach((model, version) -> model.createTables(connection.sql(), version, program));
    connection.commit();
    ProgressListener progress = listener;
    if (versions.keySet().stream().noneMatch(ReadModel::readsFormat1)) {
      position = connection.log().endOfFormat1();
      progress = position == connection.log().head() ? ProgressListener.NONE : listener;
    }
    catchUp(progress);
    versions.forEach((model, version) -> model.createIndexes(connection.sql(), version, program));
    Map<ReadModelVersion, List<String>> tables = ReadModelTables.list(connection.sql());
    versions.forEach(
        (model, version) -> {
          List<String> own = tables.getOrDefault(version, List.of());
          ReadModelTables.analyze(connection.sql(), own);
          pointers.put(
              model.name(),
              new ReadModelCatalog.Pointer(version, model.shape(program), own.size()));
        });
    connection.commit();
    catchUp(progress);
  }

  /**
   * Applies the log until little is left. This ends, because applying events is faster than
   * deciding and syncing them.
   */
  private void catchUp(ProgressListener progress) {
    ProjectorSet projectors = projectors(connection.sql());
    long head = connection.log().head();
    do {
      LogReader log = connection.log();
      advance(projectors, log.endOfUnit(log.advance(position, EVENTS_PER_COMMIT, head)));
      progress.reached(position, head);
      head = connection.log().head();
    } while (head - position > SWAP_LAG);
  }

  /** Applies the log up to a position that ends a unit of work. */
  public void advance(long upTo) {
    advance(projectors(connection.sql()), upTo);
  }

  private void advance(ProjectorSet projectors, long upTo) {
    do {
      long end = projectors.over(connection.log()).step(position, upTo);
      connection.commit();
      position = end;
    } while (position < upTo);
  }

  /**
   * Refuses unless this rebuild still holds the rebuild lock. The writer calls it before it touches
   * the new tables: the lock ends with the job's connection, and its next holder drops these tables
   * and may reuse their names.
   */
  public void requireLock() {
    connection.requireLock();
  }

  /**
   * Applies the rest of the log, on the writer's thread. It runs no DDL, and may run again after a
   * rollback.
   */
  public void finish(WriterReadModels writerModels) {
    projectors(writerModels.sql())
        .over(writerModels.log())
        .whole(position, writerModels.log().head());
  }

  /** The new versions, which the writer may put in force after {@link #finish}. */
  public Map<String, ReadModelCatalog.Pointer> pointers() {
    return Map.copyOf(pointers);
  }

  private ProjectorSet projectors(DSLContext sql) {
    var projectors = new ProjectorSet();
    versions.forEach(
        (model, version) -> projectors.add(model.events(), model.projector(sql, version, program)));
    return projectors;
  }
}
