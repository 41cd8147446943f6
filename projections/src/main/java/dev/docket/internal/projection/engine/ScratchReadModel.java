package dev.docket.internal.projection.engine;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A temporary version of a read model, filled only to be compared. The catalog never names it, so
 * the next rebuild drops whatever a crash leaves. It must be used inside {@link
 * ReadStore#runExclusiveJob}, and touches no other tables.
 */
public final class ScratchReadModel implements AutoCloseable {
  private final JobConnection connection;
  private final ReadModel<?> model;
  private final Program program;
  private final ReadModelVersion version;
  private final Set<String> types;
  private Projector projector;
  private long position;
  private long committed;

  public ScratchReadModel(JobConnection connection, ReadModel<?> model, Program program) {
    this.connection = connection;
    this.model = model;
    this.program = program;
    version = new ReadModelVersion(ReadModelTables.nextNumber(connection.sql()));
    types = LogFormat.CODEC.namesOf(model.events());
    model.createTables(connection.sql(), version, program);
    connection.commit();
    projector = model.projector(connection.sql(), version, program);
  }

  public ReadModelVersion version() {
    return version;
  }

  public long position() {
    return position;
  }

  /** The suffixes of its tables. */
  public List<String> tables() {
    return ReadModelTables.list(connection.sql()).getOrDefault(version, List.of()).stream()
        .map(table -> table.substring(version.name("").length()))
        .sorted()
        .toList();
  }

  /** Applies the log up to a position, and leaves the transaction open. */
  public void project(long upTo) {
    project(upTo, Projector::apply);
  }

  /** As {@link #project(long)}, but the caller gives each event to the projector. */
  public void project(long upTo, BiConsumer<Projector, LoggedEvent> step) {
    new ProjectionPass(connection.log(), types, projector, event -> step.accept(projector, event))
        .whole(position, upTo);
    position = upTo;
  }

  /** Applies as much of the log up to a position as one transaction can hold, and commits. */
  public void advanceTowards(long upTo) {
    position =
        new ProjectionPass(connection.log(), types, projector, projector::apply)
            .step(position, upTo);
    commit();
  }

  public void commit() {
    connection.commit();
    committed = position;
  }

  public void rollBack() {
    connection.rollback();
    position = committed;
    projector = model.projector(connection.sql(), version, program);
  }

  @Override
  public void close() {
    rollBack();
    ReadModelTables.drop(connection, tables().stream().map(version::name).toList());
    connection.commit();
  }
}
