package dev.docket.internal.effect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.EventMetadata;
import dev.docket.port.Outcome;
import dev.docket.testing.AggregateFixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class EffectTest {
  private static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
  private static final Instant LATER = NOW.plusSeconds(20);
  private static final Outcome.Failure BUSY = new Outcome.Failure("BUSY", "Busy.");
  private static final EffectEvent.Planned PLAN =
      new EffectEvent.Planned(
          1,
          "m.e.f.a",
          "call",
          1,
          "a",
          "webhook@1",
          "t",
          NOW,
          1,
          true,
          true,
          true,
          EffectChain.FIRST);
  private static final Object PLANNED =
      GenericEventMessage.asEventMessage(PLAN).withMetaData(Map.of(EventMetadata.RECORD, "r"));
  private static final EffectEvent LEASED = new EffectEvent.Leased(NOW, LATER);

  private final AggregateTestFixture<Effect> fixture =
      AggregateFixtures.of(Effect.class, Effect.stream("t", "e"));

  @Test
  void aLeaseKeepsOutASecond() {
    fixture
        .given(PLANNED, LEASED)
        .when(on(effect -> effect.lease(LATER.minusNanos(1_000), LATER)))
        .expectSuccessfulHandlerExecution()
        .expectNoEvents();
  }

  @Test
  void aLostAttemptIsMadeAgainEvenIfOnlyOneWasAllowed() {
    fixture
        .given(PLANNED, LEASED)
        .when(on(effect -> effect.lease(LATER, LATER.plusSeconds(20))))
        .expectEvents(new EffectEvent.Leased(LATER, LATER.plusSeconds(20)));
  }

  @Test
  void butNotWithoutEnd() {
    List<Object> given = new ArrayList<>(List.of(PLANNED));
    given.addAll(Collections.nCopies(Effect.MAX_INTERRUPTIONS + 1, LEASED));
    fixture
        .given(given)
        .when(on(effect -> effect.lease(LATER, LATER)))
        .expectState(
            effect ->
                assertThat(effect.snapshot().progress().failure().code()).isEqualTo("INTERRUPTED"));
  }

  @Test
  void aFailureAfterACancellationReturnsNothing() {
    fixture
        .given(PLANNED, LEASED, new EffectEvent.Cancelled(NOW, null))
        .when(on(effect -> effect.settle(NOW, new Outcome.Permanent(BUSY), null)))
        .expectEvents(new EffectEvent.Failed(NOW, BUSY, false, null, List.of()));
  }

  @Test
  void aReturnThatMeetsFaultsIsTriedAgainAndAtLastRefused() {
    EffectState state =
        EffectState.of(PLAN, "r")
            .after(LEASED)
            .after(new EffectEvent.Delivered(NOW, null, null, null));
    for (int faults = 1; faults < Effect.MAX_RETURN_FAULTS; faults++) {
      state = state.after(new EffectEvent.Returned(NOW, "f", BUSY, LATER));
      assertThat(state.dueAt()).isEqualTo(LATER);
    }
    fixture
        .given(Json.MAPPER.readValue(Json.bytes(state), EffectState.class))
        .when(on(effect -> effect.settleReturn(NOW, new Outcome.Passing(BUSY, Duration.ZERO), "f")))
        .expectEvents(new EffectEvent.Returned(NOW, "f", BUSY, null));
  }

  @Test
  void aLargeResultIsHeldOnlyUntilItsReturnIsCommitted() {
    var result = Json.object().put("label", "x".repeat(100_000));
    EffectState state =
        EffectState.of(PLAN, "r")
            .after(LEASED)
            .after(new EffectEvent.Delivered(NOW, result, null, null));
    assertThat(state.after(new EffectEvent.Returned(NOW, "s", BUSY, null)).progress().result())
        .isEqualTo(result);
    assertThat(state.after(new EffectEvent.Returned(NOW, "s", null, null)).progress().result())
        .isNull();
  }

  @Test
  void theDefaultAttemptsOutlastALongWeekend() {
    Instant last = NOW;
    for (int failures = 1; failures < EffectDeclaration.MAX_ATTEMPTS; failures++) {
      last = Backoff.retryAt(last, failures, Duration.ZERO);
    }
    assertThat(Duration.between(NOW, last)).isBetween(Duration.ofHours(88), Duration.ofHours(106));
  }

  @Test
  void aChainThatBranchesIsStoppedLongBeforeItIsDeep() {
    assertThat(
            Stream.iterate(
                EffectChain.FIRST, descent -> !descent.exceedsLimits(), descent -> descent.next(2)))
        .hasSize(14);
  }

  private static Object on(Consumer<Effect> method) {
    return AggregateFixtures.call(method);
  }
}
