package dev.docket.readmodel;

import dev.docket.deployment.Program;
import dev.docket.log.LogReader;
import java.util.Set;

/**
 * A set of tables derived from the log that the writer never touches. {@link TrailingModels}
 * catches them up when they are read.
 */
public interface TrailingModel {
  /** The name that operators know it by, in lower-case letters. It is in its tables' names. */
  String name();

  /** The events that its projector is given. */
  Set<Class<?>> events();

  /** See {@link ReadModel#shape}. */
  String shape(LogReader log, Program program);

  /** Creates the tables, each named by {@link Edition#table}, and their indexes. */
  void create(Workshop workshop, Edition edition, Program program);

  /** Creates a projector, which is flushed only between units of work. */
  Keeper keeper(Workshop workshop, Edition edition, Program program);
}
