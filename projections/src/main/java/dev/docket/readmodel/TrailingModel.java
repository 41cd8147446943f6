package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.log.LogReader;
import java.util.Set;

/**
 * Tables that the log determines and that the writer never touches: {@link TrailingModels} catches
 * them up when somebody asks.
 */
public interface TrailingModel {
  /** The name that operators know it by, in lower-case letters. It is in its tables' names. */
  String name();

  /** The events that its keeper is given. */
  Set<Class<?>> events();

  /** Differs whenever the tables would. A change refills them. */
  String shape(LogReader log, Program program);

  /** Creates the tables, each named by the edition, and their indexes. */
  void create(Workshop workshop, Edition edition, Program program);

  /** The keeper is flushed only between units of work. */
  Keeper keeper(Workshop workshop, Edition edition, Program program);
}
