package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.effect.DomainEvent;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.delivery.subscription.FollowedLogs;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.StartRemoval;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.subscription.LogToken;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.jackson3.Jackson3Serializer;
import org.axonframework.serialization.json.JacksonSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The event source over three logs. A tenant's events are named by it and numbered from 0. */
class SeveralLogsEventsTest {
  private static final List<String> LOGS = List.of("main", "east", "west");
  private static final List<String> TENANTS = List.of("a", "b", "c");

  private final Map<String, List<String>> emitted = new TreeMap<>();
  private final Set<String> down = new HashSet<>();
  private DocketAssembly docket;
  private DomainEventSource source;

  /** It opens a stream from its stored token for each turn, as after a restart. */
  private final class Processor {
    final List<String> handled = new ArrayList<>();
    TrackingToken token;

    List<String> handle(int most) {
      int before = handled.size();
      try (var stream = source.openStream(token)) {
        while (handled.size() - before < most && stream.hasNextAvailable()) {
          accept(next(stream));
        }
      }
      return handled.subList(before, handled.size());
    }

    /** As a segment of Axon's does, it passes over what its token covers. */
    void accept(TrackedEventMessage<?> message) {
      if (token == null || !token.covers(message.trackingToken())) {
        handled.add(((DomainEvent) message.getPayload()).id());
        token = message.trackingToken();
      }
    }

    void assertHandledEachOnceInOrder() {
      assertThat(handled.stream().collect(Collectors.groupingBy(id -> id.substring(0, 1))))
          .isEqualTo(emitted);
    }
  }

  @BeforeEach
  void start() {
    docket =
        DocketAssembly.start(
            DocketSettings.of(Location.memory())
                .withLog("east", Location.memory())
                .withLog("west", Location.memory()));
    docket.deployFile(
        ProgramSource.ofText(
            "p.yaml",
            """
            blueprint: p
            modules:
              m:
                entities:
                  e:
                    facets:
                      identity:
                        actions:
                          create: {roles: ["*"], emit: {Made: {id: self.id}}}
            """));
    for (int i = 0; i < LOGS.size(); i++) {
      docket.directory().place(TENANTS.get(i), LOGS.get(i));
    }
    FollowedLogs all = docket.logs().followed();
    source =
        new DomainEventSource(
            new FollowedLogs(
                all.names(),
                name -> all.answering().apply(name).filter(log -> !down.contains(name))),
            DomainEventTypes.of());
  }

  @AfterEach
  void stop() {
    docket.close();
  }

  @Test
  void acrossMovesEachEventIsHandledOnceAndInOrderHoweverFarAProcessorLags() {
    var random = new Random(1);
    List<Processor> processors =
        List.of(new Processor(), new Processor(), new Processor(), new Processor());
    String feed = null;
    List<String> fed = new ArrayList<>();
    for (int round = 0; round < 6; round++) {
      random.ints(4, 0, TENANTS.size()).forEach(tenant -> emit(TENANTS.get(tenant)));
      emit("a");
      processors.get(0).handle(Integer.MAX_VALUE);
      processors.get(1).handle(1 + random.nextInt(8));
      processors.get(2).handle(1);
      ReadDomainEvents.Page page =
          docket.call(new ReadDomainEvents(Actor.of("sub", "a", Roles.SUBSCRIBER), feed, 1));
      page.entries().forEach(entry -> fed.add(entry.event().id()));
      feed = page.token();
      move(round == 3 ? "b" : "a", LOGS.get((round + 1) % (round == 3 ? 2 : LOGS.size())));
    }
    emit("a");

    for (Processor processor : processors) {
      processor.handle(Integer.MAX_VALUE);
      processor.assertHandledEachOnceInOrder();
    }
    assertThat(fed).isEqualTo(emitted.get("a").subList(0, 6));
  }

  @Test
  void aLogThatIsDownHoldsBackOnlyItsOwnEvents() {
    var processor = new Processor();
    emit("b");
    move("b", "west");
    emit("b");
    processor.handle(2);
    move("a", "east");
    TENANTS.forEach(this::emit);

    down.add("east");
    assertThat(processor.handle(9)).containsExactly("b2", "c0");
    down.clear();
    assertThat(processor.handle(9)).containsExactly("a0");
  }

  @Test
  void theEventsOfATenantThatMovedAndWasRemovedArePassedOver() {
    emit("a");
    move("a", "east");
    docket.call(new StartRemoval(Pads.ADMIN, "a"));
    docket.logs().get("east").remover().finish(ProgressListener.NONE);
    move("b", "main");
    emit("b");

    assertThat(new Processor().handle(9)).containsExactly("b0");
  }

  @Test
  void segmentsWithTokensOfOneLogGoOnAndHandleNothingTwice() {
    emit("b");
    List.of("a", "a", "a").forEach(this::emit);
    var behind = new Processor();
    var ahead = new Processor();
    var alone =
        new DomainEventSource(FollowedLogs.of(docket.engine().store()), DomainEventTypes.of());
    try (var stream = alone.openStream(null)) {
      behind.token = next(stream).trackingToken();
      next(stream);
      ahead.token =
          new GlobalSequenceTrackingToken(next(stream).trackingToken().position().orElseThrow());
    }
    emit("a");

    handleTogether(behind, ahead);

    assertThat(behind.handled).containsExactlyInAnyOrder("a1", "a2", "a3", "b0");
    assertThat(ahead.handled).containsExactlyInAnyOrder("a3", "b0");
  }

  /** While east was down, one segment got further in main than the other. */
  @Test
  void segmentsThatStandApartHandleNothingTwiceAfterARestart() {
    List.of("b", "a", "a", "a").forEach(this::emit);
    var behind = new Processor();
    var ahead = new Processor();
    down.add("east");
    behind.handle(1);
    ahead.handle(3);
    down.clear();
    for (Serializer serializer :
        List.of(Jackson3Serializer.defaultSerializer(), JacksonSerializer.defaultSerializer())) {
      TrackingToken stored =
          serializer.deserialize(serializer.serialize(ahead.token, String.class));
      assertThat(stored).isEqualTo(ahead.token);
      assertThat(serializer.serialize(new LogToken(1, "", 0), String.class).getData())
          .doesNotContain("logs");
    }

    handleTogether(behind, ahead);

    behind.assertHandledEachOnceInOrder();
    ahead.assertHandledEachOnceInOrder();
  }

  private void handleTogether(Processor one, Processor other) {
    try (var stream = source.openStream(one.token.lowerBound(other.token))) {
      while (stream.hasNextAvailable()) {
        TrackedEventMessage<?> message = next(stream);
        one.accept(message);
        other.accept(message);
      }
    }
  }

  private static TrackedEventMessage<?> next(BlockingStream<TrackedEventMessage<?>> stream) {
    try {
      return stream.nextAvailable();
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }

  private void emit(String tenant) {
    List<String> own = emitted.computeIfAbsent(tenant, first -> new ArrayList<>());
    own.add(tenant + own.size());
    var create = ActionCommand.of("m.e.create", own.get(own.size() - 1), Map.of());
    assertThat(
            docket
                .call(new ExecuteActions(Actor.of("ann", tenant), ActionRequest.of(create)))
                .error())
        .isNull();
  }

  private void move(String tenant, String log) {
    docket.mover().move(tenant, log, "admin", ProgressListener.NONE);
  }
}
