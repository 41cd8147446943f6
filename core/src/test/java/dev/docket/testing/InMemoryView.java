package dev.docket.testing;

import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.execution.Uploads;
import dev.docket.internal.action.state.State;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.writer.AggregateCache;
import dev.docket.internal.log.writer.AggregateRepositories;
import java.util.ArrayList;
import java.util.List;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;

/** A program and an in-memory state, for testing aggregates' command handlers without a writer. */
public final class InMemoryView implements ExecutionView {
  public final InMemoryState state = new InMemoryState();
  private final List<Program> programs = new ArrayList<>(List.of(Program.NONE));

  /** Puts the next generation of the program in force, and returns it. */
  public Program deploy(String yaml) {
    programs.add(new SchemaEvolution(program(), DecisionHarness.link(yaml)).next());
    return program();
  }

  /** Repositories over an empty event store, for the instances that a handler touches. */
  public static AggregateRepositories repositories() {
    return new AggregateRepositories(
        SimpleCommandBus.builder().build(),
        EmbeddedEventStore.builder().storageEngine(new InMemoryEventStorageEngine()).build(),
        new AggregateCache(100),
        stream -> {});
  }

  @Override
  public Program program() {
    return programs.get(programs.size() - 1);
  }

  @Override
  public Program program(long generation) {
    return programs.get(Math.toIntExact(generation));
  }

  @Override
  public State state(String tenant) {
    return state;
  }

  @Override
  public Uploads uploads() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ReceiptLookup receipts() {
    throw new UnsupportedOperationException("Receipts are looked up before a handler is chosen");
  }

  @Override
  public LogReader log() {
    throw new UnsupportedOperationException("Records are read before a handler is chosen");
  }
}
