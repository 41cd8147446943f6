package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * A set of tables derived from the log that the writer never touches. {@link AsyncReadModelRunner}
 * catches them up when they are read.
 */
public interface AsyncReadModel extends TenantRows {
  /** The name that operators know it by, in lower-case letters. It is in its tables' names. */
  String name();

  /** The events that its projector is given. */
  Set<Class<?>> events();

  /** See {@link ReadModel#shape}. */
  String shape(LogReader log, Program program);

  /** Creates the tables, each named by {@link ReadModelVersion#table}. */
  void createTables(JobConnection connection, ReadModelVersion version, Program program);

  /** Creates the indexes that only queries need, and so no copy that a verification fills. */
  default void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {}

  /**
   * How many events a catch-up may apply, in a log of some length, without an analysis after it.
   */
  default long eventsBeforeAnalysis(long head) {
    return 0;
  }

  /** Creates a projector, which is flushed only between units of work. */
  Projector projector(JobConnection connection, ReadModelVersion version, Program program);
}
