package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.bus.MergedEventSource;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.delivery.subscription.FollowedLogs;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.subscription.DomainEventTypes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.axonframework.common.transaction.NoTransactionManager;
import org.axonframework.eventhandling.EventMessageHandler;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.eventhandling.MultiStreamableMessageSource;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.StreamingEventProcessor;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingEventProcessor;
import org.axonframework.eventhandling.TrackingEventProcessorConfiguration;
import org.axonframework.eventhandling.pooled.PooledStreamingEventProcessor;
import org.axonframework.eventhandling.tokenstore.inmemory.InMemoryTokenStore;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.axonframework.messaging.StreamableMessageSource;
import org.springframework.util.FileSystemUtils;

/** How long after its commit an idle Axon processor handles an event. */
final class EventDelayBench {
  private static final int EVENTS = 11;
  private static final int LONGEST_PAUSE_MS = 200;
  private static final String PROGRAM =
      """
      blueprint: p
      modules: {m: {entities: {e: {facets: {identity: {actions: {create: {roles: ["*"], emit: {Made: {}}}}}}}}}}
      """;

  private final Semaphore handled = new Semaphore(0);
  private final ScheduledExecutorService coordinator = Executors.newScheduledThreadPool(1);
  private final ScheduledExecutorService worker = Executors.newScheduledThreadPool(1);

  private EventDelayBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      Path program = Files.writeString(work.resolve("p.yaml"), PROGRAM);
      new EventDelayBench().run("H2", Location.folder(work.resolve("data")), program);
      new EventDelayBench().run("PostgreSQL", Location.url(postgres.newDatabase()), program);
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private void run(String name, Location location, Path program) throws Exception {
    var own = EmbeddedEventStore.builder().storageEngine(new InMemoryEventStorageEngine()).build();
    try (var docket = DocketAssembly.start(DocketSettings.of(location))) {
      docket.deployFile(ProgramSource.read(program));
      ReadStore store = docket.engine().store();
      var alone = new DomainEventSource(FollowedLogs.of(store), DomainEventTypes.of());
      var merged = new MergedEventSource(own, null, alone, alone.changes());
      var axons =
          MultiStreamableMessageSource.builder()
              .addMessageSource("docket", alone)
              .addMessageSource("own", own)
              .build();
      var create =
          new ExecuteActions(
              Actor.of("ann", "t"),
              ActionRequest.of(ActionCommand.of("m.e.create", null, Map.of())));
      Runnable act = () -> docket.call(create);

      Measurements.table("Source, " + name, "Pooled, ms", "Tracking, ms");
      row("Axon's own merge", axons, act);
      row("docketDomainEvents", alone, act);
      row("docketAndOwnEvents", merged, act);
      row(
          "The same, for an event of the application's",
          merged,
          () -> own.publish(GenericEventMessage.asEventMessage("own")));
    } finally {
      own.shutDown();
      coordinator.shutdown();
      worker.shutdown();
    }
  }

  private void row(
      String name, StreamableMessageSource<TrackedEventMessage<?>> source, Runnable commit)
      throws Exception {
    EventMessageHandler handler =
        event -> {
          handled.release();
          return null;
        };
    var invoker = SimpleEventHandlerInvoker.builder().eventHandlers(handler).build();
    var pooled =
        PooledStreamingEventProcessor.builder()
            .name("pooled")
            .eventHandlerInvoker(invoker)
            .messageSource(source)
            .tokenStore(new InMemoryTokenStore())
            .transactionManager(NoTransactionManager.INSTANCE)
            .coordinatorExecutor(coordinator)
            .workerExecutor(worker)
            .initialToken(StreamableMessageSource::createHeadToken)
            .build();
    var tracking =
        TrackingEventProcessor.builder()
            .name("tracking")
            .eventHandlerInvoker(invoker)
            .messageSource(source)
            .tokenStore(new InMemoryTokenStore())
            .transactionManager(NoTransactionManager.INSTANCE)
            .trackingEventProcessorConfiguration(
                TrackingEventProcessorConfiguration.forSingleThreadedProcessing()
                    .andInitialTrackingToken(StreamableMessageSource::createHeadToken))
            .build();
    Measurements.row(name, measure(pooled, commit), measure(tracking, commit));
  }

  private String measure(StreamingEventProcessor processor, Runnable commit) throws Exception {
    processor.start();
    while (processor.processingStatus().isEmpty()) {
      Thread.sleep(10);
    }
    var pauses = new Random(1);
    var delays = new Measurements();
    for (int event = -1; event < EVENTS; event++) {
      Thread.sleep(pauses.nextInt(LONGEST_PAUSE_MS));
      commit.run();
      double ms = 1e3 * Measurements.seconds(this::awaitEvent);
      if (event >= 0) {
        delays.add(ms);
      }
    }
    processor.shutDown();
    return delays.spread("%.0f");
  }

  private void awaitEvent() throws InterruptedException {
    if (!handled.tryAcquire(20, TimeUnit.SECONDS)) {
      throw new IllegalStateException("The processor got no event");
    }
  }
}
