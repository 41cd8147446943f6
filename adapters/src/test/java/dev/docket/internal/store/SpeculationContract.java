package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.internal.store.FaultyConnections.Fault;
import dev.docket.internal.support.Faults;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Speculation: a busy writer decides before it has the lock, and before its previous batch is
 * durable.
 */
@Timeout(60)
@TestInstance(PER_CLASS)
abstract class SpeculationContract {
  private static final Actor CLERK = Actor.of("clerk", "t", "clerk");
  private static final String PROGRAM =
      """
      blueprint: tally
      roles: [clerk]
      modules:
        desk:
          entities:
            counter:
              facets:
                identity:
                  fields: {total: {type: integer, default: 0}}
                  actions:
                    create: {roles: [clerk]}
                    add:
                      roles: [clerk]
                      input: {amount: {type: integer, required: true}}
                      rules: {covered: {check: self.total + input.amount >= 0}}
                      set: {total: self.total + input.amount}
                      output: {total: self.total}
      """;

  final FaultyConnections wire = new FaultyConnections();
  private final AtomicReference<Instant> time = new AtomicReference<>(Instant.EPOCH);
  DocketSettings settings;
  DocketAssembly docket;
  private String counter;

  abstract DatabaseVendor vendor();

  @BeforeAll
  void start() {
    settings =
        DocketSettings.of(TestDatabases.create(vendor()))
            .with(new WriteBehind.Threshold(Integer.MAX_VALUE))
            .withClock(((InstantSource) time::get).withZone(ZoneOffset.UTC));
    docket = DocketAssembly.start(settings.withConnections(wire));
    docket.deployFile(ProgramSource.ofTexts(Map.of("tally.yaml", PROGRAM)));
  }

  @BeforeEach
  void resetSpeculationAndCreateACounter() {
    pass(SpeculationPolicy.BACK_OFF);
    counter = UUID.randomUUID().toString();
    docket.call(
        new ExecuteActions(
            CLERK, ActionRequest.of(ActionCommand.of("desk.counter.create", counter, Map.of()))));
    wire.statements();
  }

  @AfterAll
  void stop() {
    if (docket != null) {
      docket.close();
    }
  }

  @Test
  void aBusyWriterReadsNothingAndAnIdleOneLocksFirst() {
    assertThat(totalOf(add(1, "busy"))).isOne();
    assertThat(wire.statements()).isNotEmpty().noneMatch(sql -> sql.startsWith("select"));
    pass(SpeculationPolicy.IDLE);
    assertThat(totalOf(add(1, "idle"))).isEqualTo(2);
    assertThat(wire.statements().get(0)).endsWith("for update");
  }

  @Test
  void aBatchIsDecidedWhileTheLastCommitsAndNeitherIsAnsweredUntilThen() {
    assertThat(overlap(null)).containsExactly(1L, 11L, 111L);
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatStoodOnALostCommitRunsAgainInItsOrder(Fault fault) {
    assertThat(overlap(fault)).containsExactly(1L, 11L, 111L);
    assertThat(totalOf(add(0, null))).isEqualTo(111);
  }

  @Test
  void aKeyFromTheBatchThatIsStillCommittingIsARepeat() {
    var release = new CompletableFuture<Void>();
    CompletableFuture<ActionRecord> first = held(() -> add(1, "twin"), release, null);
    CompletableFuture<ActionRecord> second = begun(() -> add(1, "twin"));
    release.complete(null);
    assertThat(second.join().deduped()).isTrue();
    assertThat(second.join().recordId()).isEqualTo(first.join().recordId());
  }

  @Test
  void aKeyThatTheWriterHasForgottenIsStillARepeat() {
    ActionRecord first = add(5, "old").join();
    forgetKeys();
    assertThat(add(5, "old").join().recordId()).isEqualTo(first.recordId());
    assertThat(totalOf(add(0, null))).isEqualTo(5);
  }

  @Test
  void aForgottenKeyWhoseRequestWouldNowBeRefusedIsStillARepeat() {
    add(5, null).join();
    ActionRecord first = add(-5, "spent").join();
    forgetKeys();
    long position = docket.engine().store().tail().position();
    assertThat(add(-5, "spent").join().recordId()).isEqualTo(first.recordId());
    assertThat(docket.engine().store().tail().position()).isEqualTo(position);
  }

  @Test
  void aForgottenKeyWithOtherCommandsIsRefused() {
    add(5, "reused").join();
    forgetKeys();
    assertThatThrownBy(() -> Faults.await(add(6, "reused")))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo("IDEMPOTENCY_REUSE"));
    assertThat(totalOf(add(0, null))).isEqualTo(5);
  }

  @Test
  void aRecentKeyCostsNoRollbackAndNoCaution() {
    add(1, "recent").join();
    assertThat(add(1, "recent").join().deduped()).isTrue();
    wire.statements();
    add(1, "after recent").join();
    assertThat(wire.statements()).noneMatch(sql -> sql.startsWith("select"));
  }

  /** Holds one commit until the writer is at the next request, and returns all three totals. */
  private List<Long> overlap(Fault fault) {
    var release = new CompletableFuture<Void>();
    CompletableFuture<ActionRecord> first = held(() -> add(1, null), release, fault);
    var answers = List.of(first, begun(() -> add(10, null)), add(100, null));
    assertThat(answers).noneMatch(CompletableFuture::isDone);
    release.complete(null);
    return answers.stream().map(SpeculationContract::totalOf).toList();
  }

  /** Returns once the writer has begun to handle what is sent. */
  private <T> T begun(Supplier<T> sending) {
    var reached = new CompletableFuture<Void>();
    var listening =
        docket
            .engine()
            .sequencer()
            .registerHandlerInterceptor(
                (unit, chain) -> {
                  reached.complete(null);
                  return chain.proceed();
                });
    T answer = sending.get();
    reached.orTimeout(30, TimeUnit.SECONDS).join();
    listening.cancel();
    return answer;
  }

  private <T> T held(Supplier<T> sending, CompletableFuture<Void> release, Fault then) {
    var reached = new CompletableFuture<Void>();
    wire.holdNext(
        () -> {
          reached.complete(null);
          release.join();
        },
        then);
    T answer = sending.get();
    reached.join();
    return answer;
  }

  /** A lost commit drops every cache. Afterwards the writer speculates again as before. */
  private void forgetKeys() {
    wire.next(Fault.LOST_BEFORE);
    add(0, null).join();
    // The health monitor may have seen the failure, and sent a probe of its own that locks first.
    assertThat(IntStream.range(0, 3).anyMatch(attempt -> runsAhead())).isTrue();
  }

  private boolean runsAhead() {
    wire.statements();
    add(0, null).join();
    return wire.statements().stream().noneMatch(sql -> sql.endsWith("for update"));
  }

  private void pass(Duration span) {
    time.updateAndGet(now -> now.plus(span));
  }

  CompletableFuture<ActionRecord> add(long amount, String key) {
    return docket.submit(adding(amount, key));
  }

  ExecuteActions adding(long amount, String key) {
    return new ExecuteActions(
        CLERK,
        ActionRequest.of(
                ActionCommand.of("desk.counter.identity.add", counter, Map.of("amount", amount)))
            .withKey(key));
  }

  static long totalOf(CompletableFuture<ActionRecord> answer) {
    return Json.tree(answer.join().results().get(0).output()).get("total").asLong();
  }
}
