package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import dev.docket.internal.log.writer.Snapshottable;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.support.Faults;
import dev.docket.runtime.DocketSettings;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.AggregateNotFoundException;
import org.axonframework.modelling.command.CreationPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What the log and its writer promise, whichever database holds them. It runs with a cache of one
 * aggregate.
 */
@TestInstance(PER_CLASS)
abstract class LogContract {
  private final FaultyConnections faults = new FaultyConnections();
  private final AtomicReference<Instant> time =
      new AtomicReference<>(Instant.parse("2026-03-01T00:00:00Z"));
  private Engine engine;

  /** Adds events to a counter, which need not exist, then runs {@code after}. */
  record Grow(String id, int versions, Runnable after) implements AggregateCommand<Long> {
    @Override
    public StreamId stream() {
      return streamId(id);
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  /** Asks an existing counter for its version and the time. */
  record Read(StreamId stream) implements AggregateCommand<String> {}

  /** It borrows an instance's events, since the log takes only those of the format. */
  static final class Counter implements Snapshottable {
    @AggregateIdentifier String stream;
    long version;

    @CommandHandler
    @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
    long handle(Grow command) {
      for (int i = 0; i < command.versions(); i++) {
        stream = command.aggregateId();
        AggregateLifecycle.apply(
            version == 0
                ? new InstanceEvent.Created("a", Json.object())
                : new InstanceEvent.Changed("a", version + 1, Json.object(), Json.object()));
      }
      command.after().run();
      return version;
    }

    @CommandHandler
    String handle(Read command, Clock clock) {
      return version + " at " + clock.instant();
    }

    @EventSourcingHandler
    void on(Object event, @SourceId String source) {
      stream = source;
      version = event instanceof Instance.Snapshot snapshot ? snapshot.version() : version + 1;
    }

    @Override
    public Object snapshot() {
      return new Instance.Snapshot(version, false, Json.object());
    }
  }

  abstract DatabaseVendor vendor();

  @BeforeAll
  void start() {
    Clock clock = ((InstantSource) time::get).withZone(ZoneOffset.UTC);
    engine =
        new Engine(
            DocketSettings.of(TestDatabases.create(vendor()))
                .withCachedAggregates(1)
                .withConnections(faults)
                .withClock(clock),
            List.of(ReceiptIndex.MODEL));
    engine.aggregates().subscribe(Counter.class, clock);
  }

  @AfterAll
  void stop() {
    if (engine != null) {
      engine.close();
    }
  }

  @Test
  void positionsHaveNoGapsAndEveryLinkFollowsFromTheLast() {
    IntStream.range(0, 300)
        .parallel()
        .mapToObj(n -> send("chain-" + n % 7, 1 + n % 3))
        .toList()
        .forEach(CompletableFuture::join);

    byte[] link = HashChain.origin();
    long position = 0;
    for (LogEntry entry : everything()) {
      assertThat(entry.position()).isEqualTo(++position);
      assertThat(entry.link()).isEqualTo(HashChain.link(link, entry));
      link = entry.link();
    }
    assertThat(position).isGreaterThanOrEqualTo(600).isEqualTo(engine.store().tail().position());
  }

  @Test
  void theEventsOfOneUnitAreAdjacentAndSayHowManyFollow() {
    long end = send("unit", 3).join();

    assertThat(stream("unit"))
        .extracting(LoggedEvent::position)
        .containsExactly(end - 2, end - 1, end);
    assertThat(stream("unit"))
        .extracting(event -> event.metadata().left())
        .containsExactly(2, 1, 0);
    assertThat((long) engine.store().read(snapshot -> snapshot.log().endOfUnit(end - 2)))
        .isEqualTo(end);
  }

  @Test
  void anEvictedAggregateIsReloadedWithTheEventsOfItsOwnBatch() {
    inOneBatch(() -> IntStream.range(0, 250).mapToObj(n -> send("evicted-" + n % 2, 1)).toList())
        .forEach(CompletableFuture::join);

    assertThat(stream("evicted-0"))
        .extracting(LoggedEvent::sequence)
        .isEqualTo(LongStream.range(0, 125).boxed().toList());
  }

  @Test
  void aNestedCommandSharesTheUnitOfWorkAndItsAggregates() {
    send("shared", 1).join();
    faults.next(FaultyConnections.Fault.LOST_AFTER); // Which empties the cache.
    send("other", 1).join();

    Runnable nested = () -> engine.writer().handleNow(new Grow("shared", 2, () -> {}));

    assertThat(engine.writer().send(new Grow("shared", 1, nested)).join()).isEqualTo(4);
    assertThat(stream("shared"))
        .extracting(event -> event.metadata().left())
        .containsExactly(0, 2, 1, 0);
  }

  @Test
  void aHandlerGetsItsResourcesAndCannotBeSubscribedWithoutThem() {
    send("read", 2).join();

    assertThat(engine.writer().send(new Read(streamId("read"))).join())
        .isEqualTo("2 at " + time.get());
    assertThatThrownBy(() -> engine.aggregates().subscribe(Counter.class))
        .hasMessageContaining("needs one java.time.Clock");
  }

  @Test
  void aMissingAggregateRejectsItsOwnCommandAndIsAFaultInAnyOther() {
    var read = new Read(streamId("missing"));

    assertThatThrownBy(engine.writer().send(read)::join)
        .hasCauseInstanceOf(AggregateNotFoundException.class);
    assertThat(
            problem(
                    engine
                        .writer()
                        .send(new Grow("asker", 1, () -> engine.writer().handleNow(read))))
                .code())
        .isEqualTo("INTERNAL_ERROR");
  }

  @Test
  void aNewAggregateThatAppliesNothingLeavesNothing() {
    Runnable refuse =
        () -> {
          throw ErrorCode.RULE_FAILED.refusal("No.");
        };

    assertThat(engine.writer().send(new Grow("unborn", 0, () -> {})).join()).isZero();
    assertThat(problem(engine.writer().send(new Grow("unborn", 0, refuse))).code())
        .isEqualTo("RULE_FAILED");
    assertThat(engine.writer().send(new Grow("unborn", 1, () -> {})).join()).isOne();
  }

  @Test
  void aLongStreamIsSnapshottedAndNeedsNoSnapshot() {
    send("long", LogReader.PAGE + 500).join();
    send("other", 1).join();
    send("long", 1).join();
    assertThat(execute("delete from docket_snapshot where stream = '" + streamOf("long") + "'"))
        .isOne();
    send("other", 1).join();
    send("long", 1).join();

    assertThat(stream("long")).hasSize(LogReader.PAGE + 502);
  }

  @Test
  void aCommandThatFailsCostsItsBatchNothing() {
    var answers =
        inOneBatch(
            () ->
                List.of(
                    send("survivor", 1),
                    engine
                        .writer()
                        .send(
                            new Grow(
                                "survivor",
                                5,
                                () -> {
                                  throw new IllegalStateException("select secret from table");
                                })),
                    engine
                        .writer()
                        .send(
                            new Grow(
                                "survivor",
                                5,
                                () -> {
                                  throw ErrorCode.RULE_FAILED.refusal("No.");
                                })),
                    send("survivor", 1)));

    assertThat(answers.get(3).join()).isEqualTo(answers.get(0).join() + 1);
    assertThat(problem(answers.get(1)).code()).isEqualTo("INTERNAL_ERROR");
    assertThat(problem(answers.get(1)).message()).doesNotContain("secret");
    assertThat(problem(answers.get(2)).code()).isEqualTo("RULE_FAILED");
    assertThat(stream("survivor")).hasSize(2);
  }

  @Test
  void aCommitWhoseAnswerIsLostIsAppliedOnceWhetherOrNotItLanded() {
    for (FaultyConnections.Fault fault : FaultyConnections.Fault.values()) {
      faults.next(fault);
      long position = send(fault.name(), 1).join();

      assertThat(faults.spent()).isTrue();
      assertThat(stream(fault.name())).extracting(LoggedEvent::position).containsExactly(position);
      assertThat(engine.health().ok()).isTrue();
    }
  }

  @Test
  void aStoreThatKeepsFailingIsUnavailableAndThenRecovers() {
    faults.next(FaultyConnections.Fault.LOST_BEFORE);
    faults.next(FaultyConnections.Fault.LOST_BEFORE);

    assertThat(problem(send("outage", 1)).code()).isEqualTo("STORE_UNAVAILABLE");
    send("outage", 1).join();
    assertThat(stream("outage")).hasSize(1);
  }

  @Test
  void aSnapshotSeesNothingThatCommitsAfterItBegins() {
    send("snapshot", 1).join();

    int seen =
        engine
            .store()
            .read(
                snapshot -> {
                  send("snapshot", 1).join();
                  return snapshot.log().wholeStream(streamOf("snapshot")).size();
                });

    assertThat(seen).isOne();
  }

  @Test
  void timesNeverFallSoAnInstantFindsItsPosition() {
    Instant noon = time.updateAndGet(now -> now.plusSeconds(3600).plusNanos(1_000));
    long atNoon = send("time", 1).join();
    time.set(noon.plusSeconds(60));
    send("time", 1).join();
    time.set(noon.minusSeconds(60));
    send("time", 1).join();

    assertThat(stream("time"))
        .extracting(LoggedEvent::time)
        .containsExactly(noon, noon.plusSeconds(60), noon.plusSeconds(60));
    assertThat(
            (long) engine.store().read(snapshot -> snapshot.log().positionAt(noon.plusSeconds(59))))
        .isEqualTo(atNoon);
  }

  @Test
  void axonStreamsTheLogFromAnyToken() throws InterruptedException {
    TrackingToken head = engine.events().createHeadToken();
    long end = send("streamed", 2).join();

    try (var events = engine.events().openStream(head)) {
      assertThat(events.nextAvailable().getPayload()).isInstanceOf(InstanceEvent.Created.class);
      assertThat(events.nextAvailable().trackingToken())
          .returns(OptionalLong.of(end), TrackingToken::position);
    }
  }

  /** Holds the writer up while commands are sent, so that it takes them together. */
  private <T> T inOneBatch(Supplier<T> sending) {
    var started = new CompletableFuture<Void>();
    var sent = new CompletableFuture<Void>();
    engine
        .writer()
        .send(
            new Grow(
                "gate",
                1,
                () -> {
                  started.complete(null);
                  sent.join();
                }));
    started.join();
    T answers = sending.get();
    sent.complete(null);
    return answers;
  }

  private CompletableFuture<Long> send(String id, int versions) {
    return engine
        .writer()
        .sendForPosition(new Grow(id, versions, () -> {}))
        .thenApply(WriterGateway.Committed::position);
  }

  private static Problem problem(CompletableFuture<?> answer) {
    return ((RefusedException) answer.handle((result, failure) -> Faults.unwrap(failure)).join())
        .problem();
  }

  private static String streamOf(String id) {
    return streamId(id).encode();
  }

  private static StreamId streamId(String id) {
    return new InstanceStream("t", 1, id).streamId();
  }

  private List<LoggedEvent> stream(String id) {
    return engine.store().read(snapshot -> snapshot.log().wholeStream(streamOf(id))).stream()
        .map(LogFormat.CODEC::decode)
        .toList();
  }

  private List<LogEntry> everything() {
    List<LogEntry> all = new ArrayList<>();
    return engine
        .store()
        .read(
            snapshot -> {
              snapshot.log().forEach(0, snapshot.position(), Set.of(), all::add);
              return all;
            });
  }

  private int execute(String statement) {
    return engine
        .store()
        .runJob(
            jobConnection -> {
              int rows = jobConnection.sql().execute(statement);
              jobConnection.commit();
              return rows;
            });
  }
}
