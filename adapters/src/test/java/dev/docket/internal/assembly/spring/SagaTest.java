package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.bus.LineageMetadata;
import dev.docket.internal.bus.MergedEventSource;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.subscription.LogToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.EventProcessingConfiguration;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.eventhandling.MultiSourceTrackingToken;
import org.axonframework.eventhandling.StreamingEventProcessor;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.Message;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.modelling.saga.EndSaga;
import org.axonframework.modelling.saga.SagaEventHandler;
import org.axonframework.modelling.saga.StartSaga;
import org.axonframework.serialization.jackson3.Jackson3Serializer;
import org.axonframework.spring.stereotype.Saga;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** A saga that the application's own event starts, and Docket's events move on. */
@Timeout(60)
class SagaTest {
  private static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  private static final Actor ACTOR = Actor.of("saga", "t", Roles.AUDITOR);
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  actions:
                    create: {roles: ["*"], emit: {Reserved: {order: self.id}}}
                    ship: {roles: ["*"], emit: {Shipped: {order: self.id}}}
      """;
  private static final BlockingQueue<MetaData> SEEN = new LinkedBlockingQueue<>();

  record Ordered(String order) {}

  record Reserved(String order) {}

  record Shipped(String order) {}

  @Saga
  @ProcessingGroup("orders")
  public static class Fulfilment {
    @StartSaga
    @SagaEventHandler(associationProperty = "order")
    void on(Ordered event, CommandGateway commands) {
      commands.sendAndWait(command("create", event.order()));
    }

    @SagaEventHandler(associationProperty = "order")
    void on(Reserved event, MetaData metadata, CommandGateway commands) {
      SEEN.add(metadata);
      commands.sendAndWait(command("ship", event.order()));
    }

    @EndSaga
    @SagaEventHandler(associationProperty = "order")
    void on(Shipped event, MetaData metadata) {
      SEEN.add(metadata);
    }
  }

  /** Its token store holds tokens as the serializer writes them. */
  @Configuration(proxyBeanMethods = false)
  @Import({JdbcTokenStoreTest.Application.class, Fulfilment.class})
  static class Application {
    @Bean
    DomainEventTypes types() {
      return DomainEventTypes.of(Reserved.class, Shipped.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"jackson3, pooled", "jackson, tracking"})
  void itFollowsBothStoresWithOneLineageAndGoesOnFromItsToken(
      String serializer, String mode, @TempDir Path data) throws Exception {
    try (ConfigurableApplicationContext application = start(data, serializer, mode)) {
      StreamingEventProcessor processor =
          application
              .getBean(EventProcessingConfiguration.class)
              .eventProcessor("orders", StreamingEventProcessor.class)
              .orElseThrow();
      while (processor.processingStatus().isEmpty()) {
        Thread.sleep(10); // A new saga starts at the present, once its processor has a token.
      }

      for (String order : List.of("a", "b")) {
        var ordered =
            GenericEventMessage.asEventMessage(new Ordered(order))
                .withMetaData(Map.of("traceparent", TRACE));
        application.getBean(EventStore.class).publish(ordered);
        processor.start();
        MetaData reserved = SEEN.take();
        MetaData shipped = SEEN.take();
        processor.shutDown();

        assertThat(List.of(reserved, shipped))
            .allSatisfy(
                metadata ->
                    assertThat(metadata)
                        .containsEntry("id", order)
                        .containsEntry("traceId", ordered.getIdentifier())
                        .containsEntry("correlationId", metadata.get("recordId"))
                        .containsEntry("traceparent", TRACE));
        assertThat(causeOf(application, reserved)).isEqualTo(ordered.getIdentifier());
        assertThat(causeOf(application, shipped)).isEqualTo(reserved.get("recordId"));
      }
    }
  }

  @Test
  void aCommitOnEitherSideCallsAPooledProcessorBack(@TempDir Path data) throws Exception {
    try (ConfigurableApplicationContext application = start(data, "jackson3", "pooled")) {
      Docket docket = application.getBean(Docket.class);
      Runnable own =
          () ->
              application
                  .getBean(EventStore.class)
                  .publish(GenericEventMessage.asEventMessage("own"));

      assertWakes(application, "docketDomainEvents", () -> docket.call(command("create", "x")));
      assertWakes(application, "docketAndOwnEvents", () -> docket.call(command("create", "y")));
      assertWakes(application, "docketAndOwnEvents", own);
    }
  }

  private static void assertWakes(
      ConfigurableApplicationContext application, String bean, Runnable commit)
      throws InterruptedException {
    StreamableMessageSource<?> source = application.getBean(bean, StreamableMessageSource.class);
    var calls = new Semaphore(0);
    try (var stream = source.openStream(source.createHeadToken())) {
      assertThat(stream.setOnAvailableCallback(calls::release)).isTrue();
      assertThat(stream.hasNextAvailable(300, TimeUnit.MILLISECONDS)).isFalse();
      calls.drainPermits();
      commit.run();
      do {
        assertThat(calls.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
      } while (!stream.hasNextAvailable());
    }
  }

  /** The application's store sees another node's event only when it next polls. */
  @Test
  void docketsEventWaitsForAnOwnEventThatWasCommittedBeforeIt(@TempDir Path data) throws Exception {
    try (ConfigurableApplicationContext application = start(data, "jackson3", "pooled")) {
      var source = application.getBean("docketAndOwnEvents", MergedEventSource.class);
      application.getBean(EventStore.class).publish(GenericEventMessage.asEventMessage("first"));
      try (var stream = source.openStream(null)) {
        assertThat(stream.nextAvailable().getPayload()).isEqualTo("first");
        assertThat(stream.hasNextAvailable(100, TimeUnit.MILLISECONDS)).isFalse();

        for (String id : List.of("a", "b")) {
          application
              .getBean(EventStorageEngine.class)
              .appendEvents(GenericEventMessage.asEventMessage(id));
          application.getBean(Docket.class).call(command("create", id));

          assertThat(stream.nextAvailable().getPayload()).isEqualTo(id);
          assertThat(stream.nextAvailable())
              .isInstanceOf(DomainEventMessage.class)
              .extracting(Message::getPayload)
              .isEqualTo(new Reserved(id));
        }
      }
    }
  }

  @Test
  void anOwnEventFollowsWhatAnotherNodeCommittedBeforeIt(@TempDir Path data) throws Exception {
    String database = TestDatabases.postgresUrl();
    try (var application = start(data, "jackson3", "pooled", "docket.db=" + database);
        var other = DocketRuntime.start(DocketSettings.of(Location.url(database)));
        var stream =
            application.getBean("docketAndOwnEvents", MergedEventSource.class).openStream(null)) {
      for (String id : List.of("a", "b", "c")) {
        assertThat(stream.hasNextAvailable()).isFalse();
        other.call(command("create", id));
        application.getBean(EventStore.class).publish(GenericEventMessage.asEventMessage(id));

        assertThat(stream.nextAvailable().getPayload()).isEqualTo(new Reserved(id));
        assertThat(stream.nextAvailable().getPayload()).isEqualTo(id);
      }
    }
  }

  @Test
  void aStoredTokenOfBothStoresKeepsTheLinkThatShowsARewind() {
    var both =
        new MultiSourceTrackingToken(Map.of("docket", new LogToken(7, "0123456789abcdef", 9)));
    var serializer = Jackson3Serializer.defaultSerializer();

    TrackingToken stored = serializer.deserialize(serializer.serialize(both, byte[].class));

    assertThat(stored).isEqualTo(both);
  }

  @Test
  void metadataThatIsUnfitForALineageIsPassedOver() {
    var metadata = Map.of("traceId", "x".repeat(300), "correlationId", 7, "traceparent", "?");

    assertThat(LineageMetadata.read(metadata)).isEqualTo(ActionRequest.Lineage.NONE);
  }

  private static String causeOf(ConfigurableApplicationContext application, MetaData event) {
    return DocketAssembly.of(application.getBean(DocketRuntime.class))
        .engine()
        .store()
        .read(
            snapshot -> StoredRecord.readFor(ACTOR, snapshot.log(), (String) event.get("recordId")))
        .firstSeed()
        .causationId();
  }

  private static ExecuteActions command(String action, String id) {
    return new ExecuteActions(
        ACTOR, ActionRequest.of(ActionCommand.of("m.e.identity." + action, id, Map.of())));
  }

  private static ConfigurableApplicationContext start(
      Path data, String serializer, String mode, String... settings) throws IOException {
    return new SpringApplicationBuilder(Application.class)
        .properties(settings)
        .web(WebApplicationType.NONE)
        .run(
            "--docket.data=" + data,
            "--docket.blueprint=" + Files.writeString(data.resolve("p.yaml"), PROGRAM),
            "--spring.main.banner-mode=off",
            "--logging.level.root=warn",
            "--axon.serializer.general=" + serializer,
            "--axon.eventhandling.processors.orders.mode=" + mode,
            "--axon.eventhandling.processors.orders.initial-segment-count=1",
            "--axon.eventhandling.processors.orders.source=docketAndOwnEvents");
  }
}
