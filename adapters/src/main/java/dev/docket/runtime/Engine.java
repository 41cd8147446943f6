package dev.docket.runtime;

import dev.docket.deployment.Program;
import dev.docket.error.Faults;
import dev.docket.jdbc.Database;
import dev.docket.jdbc.JdbcBatchStore;
import dev.docket.jdbc.JdbcStore;
import dev.docket.jdbc.LogStorageEngine;
import dev.docket.jdbc.Vendor;
import dev.docket.readmodel.Foresight;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Rebuilder;
import dev.docket.readmodel.Store;
import dev.docket.subscription.LogEventSource;
import dev.docket.writer.AggregateCache;
import dev.docket.writer.Aggregates;
import dev.docket.writer.Sequencer;
import dev.docket.writer.Writer;
import dev.docket.writer.WriterCommand;
import java.time.Duration;
import java.util.List;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Assembles the log, the writer and the read models, which every feature is built on. Axon is wired
 * by hand, because its configurer would load modules that report usage to its vendor.
 */
public final class Engine implements AutoCloseable {
  /** Longer than any batch should take, even one that waits for a frozen node to lose the head. */
  private static final Duration STUCK_AFTER = Duration.ofSeconds(15);

  private final Database database;
  private final Programs programs = new Programs();
  private final JdbcStore store;
  private final LiveModels live;
  private final JdbcBatchStore batch;

  private final AggregateCache cache;
  private final Aggregates aggregates;
  private final Sequencer sequencer;
  private final Writer writer;
  private final Rebuilder rebuilder;
  private final Pulse pulse;
  private final Closers closers = new Closers();

  private record DropSnapshots() implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  /** Opens the log, starts the writer, and fills any read model that is missing. */
  public Engine(DocketSettings settings, List<ReadModel<?>> models) {
    database = Database.open(settings.location(), settings.connections());
    closers.add(database::close);
    try {
      store = new JdbcStore(database, programs);
      live = new LiveModels(models, programs, new Foresight(settings.clock()));
      cache = new AggregateCache(settings.cachedAggregates());
      batch = new JdbcBatchStore(database, live, cache, store.tail(), settings.clock());
      closers.add(batch::close);
      EmbeddedEventStore events =
          EmbeddedEventStore.builder().storageEngine(new LogStorageEngine(batch)).build();
      closers.add(events::shutDown);
      aggregates = new Aggregates(events, cache, batch::takeLock);
      sequencer = new Sequencer(batch, settings.queueLength());
      writer = new Writer(sequencer);
      rebuilder = new Rebuilder(store, writer, live);
      pulse = new Pulse(store, writer, batch, live);
      writer.handle(
          DropSnapshots.class,
          command -> {
            batch.dropSnapshots();
            return true;
          });
      sequencer.start();
      closers.add(sequencer::close);
      rebuilder.repair(
          settings.adapters(Progress.class).stream().findFirst().orElseGet(LoggedProgress::new));
      pulse.start();
      closers.add(pulse::close);
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  public Vendor vendor() {
    return database.vendor();
  }

  public Store store() {
    return store;
  }

  public Programs programs() {
    return programs;
  }

  /** For handlers on the writer's thread alone. */
  public LiveModels live() {
    return live;
  }

  public Aggregates aggregates() {
    return aggregates;
  }

  public Writer writer() {
    return writer;
  }

  public Sequencer sequencer() {
    return sequencer;
  }

  public Rebuilder rebuilder() {
    return rebuilder;
  }

  /** Drops the aggregates' snapshots, and fills read models again from the log. */
  public void rebuild(List<ReadModel<?>> models, Progress progress) {
    Faults.await(writer.send(new DropSnapshots()));
    rebuilder.rebuild(models, progress);
  }

  /** Every durable event, for an Axon streaming processor. */
  public StreamableMessageSource<TrackedEventMessage<?>> events() {
    return LogEventSource.ofAll(store);
  }

  public Health health() {
    return health(STUCK_AFTER);
  }

  Health health(Duration stuckAfter) {
    return new Health(
        pulse.storeAnswers(),
        sequencer.isRunning()
            && pulse.mayWrite()
            && !batch.isFailing()
            && sequencer.busyFor().compareTo(stuckAfter) < 0,
        store.tail().lastRewind());
  }

  AggregateCache cache() {
    return cache;
  }

  @Nullable Program lastProgram() {
    return store.lastProgram();
  }

  /** Finishes the commands that are waiting, then closes the database. */
  @Override
  public void close() {
    closers.close();
  }
}
