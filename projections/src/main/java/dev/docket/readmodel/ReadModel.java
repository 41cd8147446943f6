package dev.docket.readmodel;

import dev.docket.deployment.Program;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * A set of tables that the log determines. The writer keeps them in the log's transaction and a
 * rebuild fills a new edition of them, both through the same {@link Keeper}.
 */
public interface ReadModel<K extends Keeper> {
  /** The name that operators know it by. */
  String name();

  /** The events that its keeper is given. */
  Set<Class<?>> events();

  /**
   * Differs whenever the tables would: with their code, and with the program if they depend on it.
   * A change refills them.
   */
  default String shape(Program program) {
    return "1";
  }

  /** Creates the tables, each named by {@link Edition#table}, with the keys that a keeper needs. */
  void create(DSLContext sql, Edition edition, Program program);

  /** Adds the indexes that only readers need, once the tables are filled. */
  default void index(DSLContext sql, Edition edition, Program program) {}

  /**
   * Runs no SQL. The context stays on one connection, whose transactions are not the keeper's to
   * end.
   */
  K keeper(DSLContext sql, Edition edition, Program program);
}
