package dev.docket.internal.assembly;

import dev.docket.internal.delivery.subscription.FollowedLogs;
import dev.docket.internal.delivery.subscription.LogEventSource;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.AggregateCache;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.Sequencer;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.node.WriterLease;
import dev.docket.internal.projection.engine.Format1Upgrade;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.FileTable;
import dev.docket.internal.store.Health;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.store.WriteBehind;
import dev.docket.internal.store.WriterEventStore;
import dev.docket.internal.support.Faults;
import dev.docket.port.FunctionAdapter;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.axonframework.eventhandling.TrackedEventMessage;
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
  private final ProgramCache programs = new ProgramCache();
  private final JdbcStore store;
  private final WriteBehind writeBehind;
  private final WriterReadModels live;
  private final JdbcBatchStore batch;

  private final AggregateCache cache;
  private final AggregateRepositories aggregates;
  private final Sequencer sequencer;
  private final WriterGateway writer;
  private final Rebuilder rebuilder;
  private final FormatRaiser format;
  private final boolean wasEmpty;
  private final StoreHealthMonitor healthMonitor;
  private final @Nullable WriterLease lease;
  private final CloseStack closeStack = new CloseStack();

  private record DropSnapshots() implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }

    @Override
    public boolean runsWhilePrepared() {
      return true;
    }
  }

  /** Opens the log, starts the writer, and fills any read model that is missing. */
  public Engine(DocketSettings settings, List<ReadModel<?>> models) {
    database = Database.open(settings.location(), settings.connections());
    closeStack.add(database::close);
    try {
      LogShare share = LogShare.in(settings);
      database.limitReaders(share.readConnections());
      writeBehind =
          new WriteBehind(
              settings.adapter(WriteBehind.Threshold.class).orElse(WriteBehind.Threshold.DEFAULT));
      store = new JdbcStore(database, programs, writeBehind);
      live = new WriterReadModels(models, programs, new SpeculationPolicy(settings.clock()));
      cache = new AggregateCache(settings.cachedAggregates(), share.heapBytes());
      batch =
          new JdbcBatchStore(database, live, cache, writeBehind, store.tail(), settings.clock());
      closeStack.add(batch::close);
      var events = new WriterEventStore(batch);
      closeStack.add(events::shutDown);
      sequencer = new Sequencer(batch, settings.queueLength(), share.heapBytes());
      aggregates = new AggregateRepositories(sequencer, events, cache, batch::beforeLoading);
      writer = new WriterGateway(sequencer);
      rebuilder = new Rebuilder(store, writer, live);
      format = new FormatRaiser(this);
      wasEmpty = store.tail().position() == 0;
      healthMonitor = new StoreHealthMonitor(share.subject(), store, writer, batch, live);
      writer.handle(
          DropSnapshots.class,
          command -> {
            batch.dropSnapshots();
            return true;
          });
      lease =
          vendor().isShared()
              ? new WriterLease(database, logIndex(settings), () -> health().writer())
              : null;
      if (lease != null) {
        closeStack.add(lease::close);
        lease.start();
      }
      // An adapter that runs a query would wait for the writer, which waits for the adapter.
      boolean asksAdapters =
          !settings.adapters(PolicyAdapter.class).isEmpty()
              || !settings.adapters(FunctionAdapter.class).isEmpty();
      writeBehind.start(writer, live, () -> !asksAdapters && isOnlyWriter());
      sequencer.start();
      closeStack.add(sequencer::close);
      closeStack.add(writeBehind::close);
      ProgressListener progress =
          settings.adapter(ProgressListener.class).orElseGet(LoggedProgress::new);
      rebuilder.repair(progress);
      var upgrade = new Format1Upgrade(store, rebuilder, progress);
      closeStack.add(upgrade::close);
      upgrade.start(
          settings.adapter(Format1Upgrade.Mode.class).orElse(Format1Upgrade.Mode.BY_LENGTH));
      healthMonitor.start();
      closeStack.add(healthMonitor::close);
      if (share.logs() > 1) {
        store.failReadsUnless(healthMonitor::storeAnswers);
      }
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  /** The log {@code main} is the one whose location is none of the further logs'. */
  private static OptionalInt logIndex(DocketSettings settings) {
    return settings.logs().isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(List.copyOf(settings.logs().values()).indexOf(settings.location()) + 1);
  }

  WriteBehind writeBehind() {
    return writeBehind;
  }

  private boolean isOnlyWriter() {
    return lease == null || lease.isHeld() || lease.roster().live().size() == 1;
  }

  /** Empty where the store cannot be shared, so that this node is its only writer. */
  public Optional<WriterLease> lease() {
    return Optional.ofNullable(lease);
  }

  FormatRaiser format() {
    return format;
  }

  /** Whether the log had no event when it was opened. */
  boolean wasEmpty() {
    return wasEmpty;
  }

  public DatabaseVendor vendor() {
    return database.vendor();
  }

  public ReadStore store() {
    return store;
  }

  /** Makes durable a commit that has no events, which the writer does not sync. */
  void sync() {
    if (!vendor().isShared()) {
      store.read(
          snapshot -> {
            vendor().sync(snapshot.sql());
            return true;
          });
    }
  }

  FileTable files() {
    return new FileTable(database);
  }

  public ProgramCache programs() {
    return programs;
  }

  /** For handlers on the writer's thread alone. */
  public WriterReadModels live() {
    return live;
  }

  public AggregateRepositories aggregates() {
    return aggregates;
  }

  public WriterGateway writer() {
    return writer;
  }

  public Sequencer sequencer() {
    return sequencer;
  }

  public Rebuilder rebuilder() {
    return rebuilder;
  }

  /** Drops the aggregates' snapshots, and fills read models again from the log. */
  public void rebuild(List<ReadModel<?>> models, ProgressListener progress) {
    Faults.await(writer.send(new DropSnapshots()));
    rebuilder.rebuild(models, progress);
  }

  /** Every durable event of this log, for an Axon streaming processor. */
  public StreamableMessageSource<TrackedEventMessage<?>> events() {
    return LogEventSource.ofAll(FollowedLogs.of(store));
  }

  public Health health() {
    return health(STUCK_AFTER);
  }

  Health health(Duration stuckAfter) {
    return new Health(
        healthMonitor.storeAnswers(),
        sequencer.isRunning()
            && healthMonitor.mayWrite()
            && !batch.isFailing()
            && sequencer.busyFor().compareTo(stuckAfter) < 0,
        store.tail().lastRewind());
  }

  public JdbcBatchStore batch() {
    return batch;
  }

  AggregateCache cache() {
    return cache;
  }

  /** The newest program that a reader or the writer has seen, without reading the store. */
  Program lastProgram() {
    Program read = store.lastProgram();
    Program written = live.lastProgram();
    return read != null && read.generation() > written.generation() ? read : written;
  }

  /** Finishes the commands that are waiting, then closes the database. */
  @Override
  public void close() {
    closeStack.close();
  }
}
