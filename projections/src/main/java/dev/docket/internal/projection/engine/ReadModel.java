package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * A set of tables derived from the log. The writer updates them in the log's transaction, and a
 * rebuild fills a new version of them. Both use the same {@link Projector}.
 */
public interface ReadModel<K extends Projector> extends TenantRows {
  /** The name that operators know it by. */
  String name();

  /** The events that its projector is given. */
  Set<Class<?>> events();

  /**
   * Whether format 1 had any of its events. If not, a rebuild starts after that part of the log.
   */
  default boolean readsFormat1() {
    return true;
  }

  /**
   * Whether it is kept while this format is in force. Nodes of two releases share the tables, so a
   * changed read model is a second class of the same name, which takes over at the next format.
   */
  default boolean servesFormat(int format) {
    return true;
  }

  /**
   * Whether the writer may hold its writes back over several batches. Its projector must then
   * answer the writer from what is pending, and readers must get its version from their snapshot's
   * catalog.
   */
  default boolean mayTrail() {
    return false;
  }

  static List<ReadModel<?>> inFormat(List<ReadModel<?>> models, int format) {
    return models.stream().filter(model -> model.servesFormat(format)).toList();
  }

  /**
   * A fingerprint of all that the tables' layout and contents depend on, apart from the log. It is
   * stored with them, and they are rebuilt when it changes.
   */
  default String shape(Program program) {
    return "1";
  }

  /**
   * Creates the tables, each named by {@link ReadModelVersion#table}, with the keys that the
   * projector needs.
   */
  void createTables(DSLContext sql, ReadModelVersion version, Program program);

  /** Adds the indexes that only readers need, once the tables are filled. */
  default void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {}

  /**
   * Creates a projector without running any SQL. The context stays on one connection, and the
   * projector must not end its transactions.
   */
  K projector(DSLContext sql, ReadModelVersion version, Program program);

  /**
   * For a table whose rows depend on how the events were batched, a checksum of what it holds.
   * Verification compares that in place of the rows.
   */
  default Optional<Long> checksum(DSLContext sql, ReadModelVersion version, String suffix) {
    return Optional.empty();
  }

  /** A projector for the tables that format 1 left, which serve until they have been replaced. */
  default K format1Projector(DSLContext sql, ReadModelVersion version, Program program) {
    return projector(sql, version, program);
  }
}
