package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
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
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.receipt.ReceiptIndex;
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
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.modelling.command.Repository;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.node.ObjectNode;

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
  private Repository<Instance> instances;

  /** Adds versions to an instance, each holding its number, then runs {@code after}. */
  private record Grow(String id, int versions, Runnable after) implements WriterCommand<Long> {
    @Override
    public String tenant() {
      return "t";
    }

    @Override
    public boolean maySpeculate() {
      return true;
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
    instances = engine.aggregates().cached(Instance.class);
    engine.writer().handleWithPosition(Grow.class, this::grow);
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
  void anAggregateIsOneObjectInItsUnitOfWorkWhoeverAsksForIt() {
    send("shared", 1).join();
    Repository<Instance> another = engine.aggregates().cached(Instance.class);
    List<Instance> roots = new ArrayList<>();
    faults.next(FaultyConnections.Fault.LOST_AFTER); // Which empties the cache.
    send("other", 1).join();

    engine
        .writer()
        .send(
            new Grow(
                "shared",
                1,
                () ->
                    List.of(instances, another)
                        .forEach(asker -> asker.load(streamOf("shared")).execute(roots::add))))
        .join();

    assertThat(roots.get(1)).isSameAs(roots.get(0));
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

  private LongFunction<Long> grow(Grow command) {
    var stream = new InstanceStream("t", 1, command.id());
    AggregateRepositories.open(instances, stream.streamId(), () -> new Instance(stream))
        .execute(
            instance -> {
              for (int i = 0; i < command.versions(); i++) {
                int version = (int) instance.snapshot().version();
                ObjectNode next = Json.object().put("2", version + 1);
                instance.record(
                    version == 0
                        ? new InstanceEvent.Created("a", next)
                        : new InstanceEvent.Changed(
                            "a", version + 1, Json.object().put("2", version), next),
                    "r");
              }
            });
    command.after().run();
    return position -> position;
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
    return engine.writer().send(new Grow(id, versions, () -> {}));
  }

  private static Problem problem(CompletableFuture<?> answer) {
    return ((RefusedException) answer.handle((result, failure) -> failure).join()).problem();
  }

  private static String streamOf(String id) {
    return new InstanceStream("t", 1, id).streamId().encode();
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
