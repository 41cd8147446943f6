package dev.docket.client;

import static dev.docket.client.TillServer.CLIENT;
import static dev.docket.client.TillServer.EMBEDDED;
import static dev.docket.client.TillServer.TABS;
import static dev.docket.client.TillServer.TOKENS;
import static dev.docket.client.TillServer.pay;
import static dev.docket.client.TillServer.withTab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionRecord;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.maintenance.StartRebuild;
import dev.docket.query.QueryRecord;
import dev.docket.query.RunQuery;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.subscription.LogRewoundException;
import dev.docket.subscription.LogToken;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.axonframework.commandhandling.GenericCommandMessage;
import org.axonframework.commandhandling.NoHandlerForCommandException;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.commandhandling.gateway.DefaultCommandGateway;
import org.axonframework.common.Registration;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.HandlerExecutionException;
import org.axonframework.queryhandling.DefaultQueryGateway;
import org.axonframework.queryhandling.SimpleQueryBus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AxonConnectorTest {
  record Paid(BigDecimal amount) {}

  private static final DomainEventTypes TYPES = DomainEventTypes.of(Paid.class);

  private final Actor actor = withTab("a/1");
  private final AxonConnector connector = new AxonConnector(CLIENT);

  @Test
  void theServicesOwnBusesReachTheServer() {
    var commandBus = SimpleCommandBus.builder().build();
    var queryBus = SimpleQueryBus.builder().build();
    Registration registration = connector.subscribe(commandBus, queryBus, false);
    CommandGateway commands = DefaultCommandGateway.builder().commandBus(commandBus).build();
    var queries = DefaultQueryGateway.builder().queryBus(queryBus).build();
    var message =
        GenericCommandMessage.asCommandMessage(pay(actor, "a/1", "1.10"))
            .withMetaData(Map.of("traceId", "order-7"));

    ActionRecord first = commands.sendAndWait(message);
    ActionRecord redelivered = commands.sendAndWait(message);

    assertThat(first.correlationId()).isEqualTo("order-7");
    assertThat(redelivered.recordId()).isEqualTo(first.recordId());
    QueryRecord page = queries.query(new RunQuery(actor, TABS), QueryRecord.class).join();
    assertThat(page.rows().get(0).text("paid")).isEqualTo("1.10");
    assertThatThrownBy(() -> commands.sendAndWait(new CancelBulkJob(actor, "none")))
        .satisfies(
            failure ->
                assertThat(
                        HandlerExecutionException.<Problem>resolveDetails(failure)
                            .map(Problem::code))
                    .contains("NOT_FOUND"));
    assertThatThrownBy(() -> commands.sendAndWait(new StartRebuild(actor, List.of())))
        .isInstanceOf(NoHandlerForCommandException.class);
    registration.cancel();
  }

  @Test
  void eventsAreThoseOfTheEmbeddedSourceAcrossABrokenConnection() throws Exception {
    var embedded = new DomainEventSource(EMBEDDED.logs().followed(), TYPES);
    try (var proxy = new LossyProxy()) {
      var remote =
          new AxonConnector(new DocketClient(proxy.url(), TOKENS)).domainEvents(actor, TYPES);
      TrackingToken head = remote.createHeadToken();
      try (var expected = embedded.openStream(head);
          var events = remote.openStream(head)) {
        for (String amount : List.of("1.10", "2.20", "3.30")) {
          EMBEDDED.call(pay(actor, "a/1", amount));

          TrackedEventMessage<?> event = events.nextAvailable();

          assertThat(event.getPayload()).isEqualTo(new Paid(new BigDecimal(amount)));
          assertThat(parts(event)).isEqualTo(parts(expected.nextAvailable()));
          proxy.breakConnections();
        }
      }
    }
  }

  @Test
  void aTokenThatKeptOnlyItsIndexResumesInPlace() throws Exception {
    var source = connector.domainEvents(actor, TYPES);
    EMBEDDED.call(pay(actor, "a/1", "1.10"));
    var plain = new GlobalSequenceTrackingToken(source.createHeadToken().position().orElseThrow());
    EMBEDDED.call(pay(actor, "a/1", "2.20"));

    try (var events = source.openStream(plain)) {
      assertThat(events.nextAvailable().getPayload()).isEqualTo(new Paid(new BigDecimal("2.20")));
    }
  }

  @Test
  void aLostPlaceOrAMissingRoleFailsTheStream() {
    var lost = new LogToken(1L << 24, "0123456789abcdef", 0);
    try (var rewound = connector.domainEvents(actor, TYPES).openStream(lost);
        var denied =
            connector.domainEvents(Actor.of("ann", actor.tenant()), TYPES).openStream(null)) {
      assertThatThrownBy(rewound::nextAvailable).isInstanceOf(LogRewoundException.class);
      assertThatThrownBy(denied::nextAvailable).hasMessageContaining("docket:subscriber");
    }
  }

  private static List<Object> parts(TrackedEventMessage<?> event) {
    return List.of(
        event.getIdentifier(),
        event.getTimestamp(),
        event.getMetaData(),
        event.trackingToken(),
        ((DomainEventMessage<?>) event).getAggregateIdentifier());
  }
}
