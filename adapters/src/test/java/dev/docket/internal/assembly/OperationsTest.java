package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.store.Health;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

@Timeout(120)
class OperationsTest {
  private static final SimpleMeterRegistry METERS = new SimpleMeterRegistry();
  private static final String PROGRAM =
      """
   blueprint: pads
   roles: [writer]
   modules:
     desk:
       entities:
         pad:
           facets:
             identity:
               fields:
                 text: {type: string, maxLength: 1000000}
               actions:
                 create: {roles: [writer]}
                 show: {roles: [writer], output: {text: self.text}}
                 swap: {roles: [writer], set: {text: "self.text == null ? ''.padStart(900000, 'b') : null"}}
           projections:
             list: {roles: [writer], fields: [text]}
   """;
  private static DocketAssembly docket;

  private final Actor actor = Actor.of("wren", UUID.randomUUID().toString(), "writer");

  private record Work(String tenant, Runnable work) implements WriterCommand<Boolean> {}

  @BeforeAll
  static void start() {
    docket =
        DocketAssembly.start(DocketSettings.of(Location.memory()).withQueueLength(8).with(METERS));
    docket.deployFile(ProgramSource.ofText("pads.yaml", PROGRAM));
    docket
        .engine()
        .writer()
        .handle(
            Work.class,
            command -> {
              command.work().run();
              return true;
            });
  }

  @AfterAll
  static void stop() {
    docket.close();
  }

  private static CompletableFuture<ActionRecord> send(
      Actor actor, int times, String action, Map<String, ?> payload) {
    return docket.submit(
        new ExecuteActions(
            actor,
            ActionRequest.of(Collections.nCopies(times, ActionCommand.of(action, "p", payload)))));
  }

  @Test
  void anActionThatIsRefusedJustAfterItsDeploymentIsCountedByName() {
    var meters = new SimpleMeterRegistry();
    try (var node = DocketAssembly.start(DocketSettings.of(Location.memory()).with(meters))) {
      node.deployFile(ProgramSource.ofText("pads.yaml", PROGRAM));
      var show = ActionCommand.of("desk.pad.identity.show", "absent", Map.of());

      assertThat(node.call(new ExecuteActions(actor, ActionRequest.of(show))).error()).isNotNull();
      assertThat(meters.get("docket.actions").counters())
          .extracting(counter -> counter.getId().getTag("action"))
          .containsExactly("desk.pad.identity.show");
    }
  }

  @Test
  void labelsHoldOnlyWhatTheProgramDeclares() {
    send(actor, 1, "desk.pad.create", Map.of()).join();
    send(actor, 1, "desk.pad.identity.secret", Map.of()).handle((record, failure) -> true).join();
    assertThat(
            METERS
                .get("docket.actions")
                .tags("action", "desk.pad.identity.create", "outcome", "committed")
                .counter()
                .count())
        .isPositive();
    assertThat(METERS.get("docket.actions").tag("action", "(unknown)").counter().count()).isOne();
    assertThat(METERS.get("docket.outbox.age").timeGauge().value()).isZero();
    assertThat(METERS.get("docket.batch.size").summary().count()).isPositive();
    assertThat(METERS.get("docket.committing").functionCounter().count()).isPositive();
    assertThat(METERS.getMetersAsString()).doesNotContain("secret", actor.tenant(), actor.id());
  }

  @ParameterizedTest
  @ValueSource(strings = {"desk.pad.identity.show", "desk.pad.identity.swap"})
  void aSmallRequestCannotMakeAHugeRecord(String action) {
    send(actor, 1, "desk.pad.create", Map.of("text", "a".repeat(900_000))).join();
    Problem error = send(actor, 12, action, Map.of()).join().error();
    assertThat(error.code()).isEqualTo("BUDGET_EXCEEDED");
    assertThat(error.message()).contains("come to more than");
  }

  @Test
  void aStuckWriterIsUnhealthyAndItsQueueKeepsRoomForOtherTenants() throws InterruptedException {
    var entered = new CountDownLatch(1);
    var release = new CompletableFuture<Void>();
    docket
        .engine()
        .writer()
        .send(
            new Work(
                "",
                () -> {
                  entered.countDown();
                  release.join();
                }));
    entered.await();
    var busy =
        Stream.generate(() -> send(actor, 1, "desk.pad.create", Map.of())).limit(20).toList();
    var quiet = send(Actor.of("quinn", "quiet", "writer"), 1, "desk.pad.create", Map.of());
    Health health = docket.engine().health(Duration.ofNanos(1));
    double depth = METERS.get("docket.queue.depth").gauge().value();
    release.complete(null);

    assertThat(health).isEqualTo(new Health(true, false));
    assertThat(depth).isEqualTo(5);
    assertThatThrownBy(() -> Faults.await(busy.get(19)))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo("OVERLOADED"));
    assertThat(quiet.join().error()).isNull();
  }

  @Test
  void theWriterWorksUnderItsCallersCorrelationId() {
    List<String> seen = new CopyOnWriteArrayList<>();
    var work = new Work("", () -> seen.add(Correlation.current()));
    Correlation.during("order-7", () -> docket.engine().writer().send(work)).join();
    docket.engine().writer().send(work).join();
    assertThat(seen).containsExactly("order-7", null);
  }

  @Test
  void aFaultOnTheWritersThreadIsLoggedWithItsCallersCorrelationId() {
    List<String> logged = new CopyOnWriteArrayList<>();
    var appender =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            logged.add(event.getMDCPropertyMap().get(Correlation.KEY));
          }
        };
    appender.start();
    var log = (Logger) LoggerFactory.getLogger(Faults.class);
    log.addAppender(appender);
    var broken =
        new Work(
            "",
            () -> {
              throw new IllegalStateException("Planted");
            });
    assertThatThrownBy(
            Correlation.during("order-8", () -> docket.engine().writer().send(broken))::join)
        .hasCauseInstanceOf(RefusedException.class);
    log.detachAppender(appender);
    assertThat(logged).contains("order-8");
  }

  @Test
  void theHealthMonitorNeedsNoneOfTheReadersConnections() throws InterruptedException {
    var entered = new CountDownLatch(14);
    var release = new CompletableFuture<Boolean>();
    for (int i = 0; i < 14; i++) {
      new Thread(
              () ->
                  docket
                      .engine()
                      .store()
                      .read(
                          snapshot -> {
                            entered.countDown();
                            return release.join();
                          }))
          .start();
    }
    try {
      entered.await();
      ((JdbcStore) docket.engine().store()).pollHead();
      assertThat(docket.health().ok()).isTrue();
    } finally {
      release.complete(true);
    }
  }

  @Test
  void oneTenantsSlowQueriesLeaveAnotherItsTurn() throws InterruptedException {
    var entered = new CountDownLatch(8);
    var release = new CompletableFuture<Void>();
    var router = new Router();
    router.on(
        RunQuery.class,
        query -> {
          if (query.actor().equals(actor)) {
            entered.countDown();
            release.join();
          }
          return null;
        });
    var slots = new ReaderSlots(new CapacityMeters(new SimpleMeterRegistry()), LogShare.WHOLE);
    QueryRequest list = QueryRequest.of("desk.pad", "list");
    for (int i = 0; i < 30; i++) {
      new Thread(() -> slots.submit(new RunQuery(actor, list), router)).start();
    }
    try {
      entered.await();
      assertThat(slots.submit(new RunQuery(Actor.of("quinn", "quiet", "writer"), list), router))
          .isCompleted();
    } finally {
      release.complete(null);
    }
  }
}
