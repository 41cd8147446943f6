package dev.docket.internal.effect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.axonframework.test.matchers.Matchers.matches;

import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.EffectCommand.CancelByOperator;
import dev.docket.internal.effect.EffectCommand.CancelByWhile;
import dev.docket.internal.effect.EffectCommand.InterruptAttempt;
import dev.docket.internal.effect.EffectCommand.LeaseAttempt;
import dev.docket.internal.effect.EffectCommand.PlanEffect;
import dev.docket.internal.effect.EffectCommand.PrepareReturn;
import dev.docket.internal.effect.EffectCommand.RetryByOperator;
import dev.docket.internal.effect.EffectCommand.SettleAttempt;
import dev.docket.internal.effect.EffectCommand.SettleRequest;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.StreamId;
import dev.docket.port.Outcome;
import dev.docket.testing.DecisionHarness;
import dev.docket.testing.InMemoryView;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.axonframework.commandhandling.CommandResultMessage;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.hamcrest.Matcher;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EffectTest {
  private static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
  private static final Instant EARLIER = NOW.minusSeconds(20);
  private static final Instant LATER = NOW.plusSeconds(20);
  private static final Duration LEASE = Duration.ofSeconds(20);
  private static final StreamId STREAM = Effect.stream("t", "e");
  private static final String CREATE = "m.job.identity.create";
  private static final Outcome.Failure BUSY = new Outcome.Failure("BUSY", "Busy.");
  private static final String PROGRAM =
      """
      blueprint: b
      roles: [clerk]
      modules:
        m:
          entities:
            job:
              facets:
                identity:
                  fields:
                    open: {type: boolean, default: true}
                    label: {type: string}
                  actions:
                    create:
                      roles: [clerk]
                      effects:
                        call:
                          adapter: webhook@1
                          target: t
                          while: self.open
                          onSuccess: {action: m.job.update, id: self.id, payload: {label: result.label}}
                          onFailure: {action: m.job.update, id: self.id, payload: {label: failure.code}}
                    update: {roles: ["docket:system"]}
      """;

  private static final EffectEvent.Planned PLAN = plan(EffectChain.FIRST);
  private static final Object PLANNED =
      GenericEventMessage.asEventMessage(PLAN).withMetaData(Map.of(EventMetadata.RECORD, "r"));
  private static final EffectEvent LEASED = new EffectEvent.Leased(EARLIER, LATER);
  private static final EffectEvent EXPIRED_LEASE = new EffectEvent.Leased(EARLIER, NOW);
  private static final EffectEvent DELIVERED =
      new EffectEvent.Delivered(NOW, Json.object().put("label", "L7"), null, null);
  private static final EffectEvent CANCELLED = new EffectEvent.Cancelled(NOW, null);

  private final InMemoryView view = new InMemoryView();
  private final AggregateTestFixture<Effect> fixture = new AggregateTestFixture<>(Effect.class);
  private EffectEnvelope envelope;

  @BeforeEach
  void collaborators() {
    Program first = view.deploy(PROGRAM);
    var programs = new EffectPrograms(view);
    fixture.registerInjectableResource(Clock.fixed(NOW, ZoneOffset.UTC));
    fixture.registerInjectableResource(new WhileEvaluator(programs, InMemoryView.repositories()));
    fixture.registerInjectableResource(new EffectCalls(programs));
    Decision created = new DecisionHarness(first.blueprint()).commit(CREATE, "j", "{}");
    envelope = new EffectEnvelope("t", "r", "c", "ann", EARLIER, created.effects().get(0), null);
  }

  @Test
  void planningStartsTheStream() {
    fixture
        .givenNoPriorActivity()
        .when(new PlanEffect(STREAM, PLAN, "r", NOW, false))
        .expectEvents(PLAN)
        .expectResultMessagePayload(EffectState.of(PLAN, "r"));
  }

  @Test
  void anEffectWhoseWhileIsAlreadyFalseIsCancelledAtOnce() {
    fixture
        .givenNoPriorActivity()
        .when(new PlanEffect(STREAM, PLAN, "r", NOW, true))
        .expectEvents(PLAN, CANCELLED);
  }

  @Test
  void anEffectTooDeepInAChainFailsWithoutAReturn() {
    EffectEvent.Planned deep = plan(new EffectChain(EffectChain.MAX_DEPTH + 1, 1));
    fixture
        .givenNoPriorActivity()
        .when(new PlanEffect(STREAM, deep, "r", NOW, false))
        .expectEvents(
            deep, new EffectEvent.Failed(NOW, EffectChain.STOPPED, false, null, List.of()));
  }

  @Test
  void aLeaseKeepsOutASecond() {
    fixture
        .given(PLANNED, new EffectEvent.Leased(EARLIER, NOW.plusNanos(1_000)))
        .when(new LeaseAttempt(STREAM, LEASE))
        .expectResultMessagePayload(Optional.empty())
        .expectNoEvents();
  }

  @Test
  void aLostAttemptIsMadeAgainEvenIfOnlyOneWasAllowed() {
    fixture
        .given(PLANNED, EXPIRED_LEASE)
        .when(new LeaseAttempt(STREAM, LEASE))
        .expectEvents(new EffectEvent.Leased(NOW, LATER))
        .expectResultMessageMatching(answers((EffectLease lease) -> lease.attempt() == 2));
  }

  @Test
  void lostAttemptsAreLimited() {
    List<Object> given = new ArrayList<>(List.of(PLANNED));
    given.addAll(Collections.nCopies(Effect.MAX_INTERRUPTIONS + 1, EXPIRED_LEASE));
    fixture
        .given(given)
        .when(new LeaseAttempt(STREAM, LEASE))
        .expectResultMessagePayload(Optional.empty())
        .expectState(
            effect ->
                assertThat(effect.snapshot().progress().failure().code()).isEqualTo("INTERRUPTED"));
  }

  @Test
  void afterADeploymentTheWhileIsCheckedAgainBeforeALease() {
    view.deploy(PROGRAM.replace("roles: [clerk]\nmodules", "roles: [clerk, other]\nmodules"));
    fixture // The state has no such instance, so the condition is false.
        .given(PLANNED)
        .when(new LeaseAttempt(STREAM, LEASE))
        .expectResultMessagePayload(Optional.empty())
        .expectEvents(CANCELLED);
  }

  @Test
  void anInterruptionEndsTheOpenAttempt() {
    fixture
        .given(PLANNED, LEASED)
        .when(new InterruptAttempt(STREAM, 1))
        .expectEvents(new EffectEvent.Interrupted(NOW));
  }

  @Test
  void theOutcomeOfAnAttemptWhoseLeaseHasPassedToAnotherIsIgnored() {
    fixture
        .given(PLANNED, EXPIRED_LEASE, LEASED)
        .when(new SettleAttempt(STREAM, envelope, 1, Outcome.delivered()))
        .expectSuccessfulHandlerExecution()
        .expectNoEvents();
  }

  @Test
  void theLastAllowedFailureMakesOnFailureDue() {
    fixture
        .given(PLANNED, LEASED)
        .when(new SettleAttempt(STREAM, envelope, 1, new Outcome.Passing(BUSY, Duration.ZERO)))
        .expectEvents(new EffectEvent.Failed(NOW, BUSY, true, null, List.of()));
  }

  @Test
  void aFailureAfterACancellationReturnsNothing() {
    fixture
        .given(PLANNED, LEASED, CANCELLED)
        .when(new SettleAttempt(STREAM, envelope, 1, new Outcome.Permanent(BUSY)))
        .expectEvents(new EffectEvent.Failed(NOW, BUSY, false, null, List.of()));
  }

  @Test
  void aCancelledEffectSendsNoAction() {
    fixture
        .given(PLANNED, LEASED, CANCELLED)
        .when(new SettleAttempt(STREAM, envelope, 1, new Outcome.Send()))
        .expectResultMessagePayload(Optional.empty())
        .expectState(effect -> assertThat(effect.snapshot().progress().tally().open()).isFalse());
  }

  @Test
  void aDueReturnIsAnsweredWithItsRequest() {
    var update =
        new Submission.Command(
            "m.job.identity.update", "j", null, Json.object().put("label", "L7"), Map.of());
    fixture
        .given(PLANNED, LEASED, DELIVERED)
        .when(new PrepareReturn(STREAM, envelope))
        .expectNoEvents()
        .expectResultMessageMatching(
            answers(
                (PreparedRequest request) ->
                    request.actor().claimsSystem() && request.commands().equals(List.of(update))));
  }

  @Test
  void aReturnWhoseExpressionFailsIsRefused() {
    fixture
        .given(PLANNED, LEASED, new EffectEvent.Delivered(NOW, null, null, null))
        .when(new PrepareReturn(STREAM, envelope))
        .expectResultMessagePayload(Optional.empty())
        .expectState(
            effect -> assertThat(effect.snapshot().returnIs(ReturnStatus.REFUSED)).isTrue());
  }

  @Test
  void aCommittedReturnIsNotSentAgain() {
    fixture
        .given(PLANNED, LEASED, DELIVERED)
        .andGivenCommands(new SettleRequest(STREAM, "s", NOW, Outcome.delivered()))
        .when(new PrepareReturn(STREAM, envelope))
        .expectResultMessagePayload(Optional.empty())
        .expectNoEvents();
  }

  @Test
  void aSentActionsRecordEndsTheOpenAttempt() {
    fixture
        .given(PLANNED, LEASED)
        .when(new SettleRequest(STREAM, "s", NOW, Outcome.delivered()))
        .expectEvents(new EffectEvent.Delivered(NOW, Json.object(), "s", null));
  }

  @Test
  void aReturnThatMeetsFaultsIsTriedAgainAndAtLastRefused() {
    EffectState state = EffectState.of(PLAN, "r").after(LEASED).after(DELIVERED);
    for (int faults = 1; faults < Effect.MAX_RETURN_FAULTS; faults++) {
      state = state.after(new EffectEvent.Returned(NOW, "f", BUSY, LATER));
      assertThat(state.dueAt()).isEqualTo(LATER);
    }
    fixture
        .given(Json.MAPPER.readValue(Json.bytes(state), EffectState.class))
        .when(new SettleRequest(STREAM, "f", NOW, new Outcome.Passing(BUSY, Duration.ZERO)))
        .expectEvents(new EffectEvent.Returned(NOW, "f", BUSY, null));
  }

  @Test
  void aWhileCancelsOnlyOnce() {
    fixture
        .given(PLANNED, CANCELLED)
        .when(new CancelByWhile(STREAM, "s", NOW))
        .expectSuccessfulHandlerExecution()
        .expectNoEvents();
  }

  @Test
  void anOperatorCancelsAPendingEffect() {
    fixture
        .given(PLANNED)
        .when(new CancelByOperator(STREAM, "olga"))
        .expectEvents(new EffectEvent.Cancelled(NOW, "olga"));
  }

  @Test
  void anOperatorCannotCancelAFinishedEffect() {
    fixture
        .given(PLANNED, LEASED, DELIVERED, new EffectEvent.Returned(NOW, "s", null, null))
        .when(new CancelByOperator(STREAM, "olga"))
        .expectException(RefusedException.class)
        .expectNoEvents();
  }

  @Test
  void anOperatorRetriesAFailedEffect() {
    fixture
        .given(PLANNED, LEASED, new EffectEvent.Failed(NOW, BUSY, false, null, List.of()))
        .when(new RetryByOperator(STREAM, "olga"))
        .expectEvents(new EffectEvent.Retried(NOW, "olga"));
  }

  @Test
  void anOperatorCannotRetryAnAttemptUnderWay() {
    fixture
        .given(PLANNED, LEASED)
        .when(new RetryByOperator(STREAM, "olga"))
        .expectException(RefusedException.class)
        .expectNoEvents();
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
                EffectChain.FIRST, chain -> !chain.exceedsLimits(), chain -> chain.next(2)))
        .hasSize(14);
  }

  /** An effect with one attempt, a {@code while} and both returns. */
  private static EffectEvent.Planned plan(EffectChain chain) {
    return new EffectEvent.Planned(
        1, CREATE, "call", 1, "j", "webhook@1", "t", EARLIER, 1, true, true, true, chain);
  }

  /** Matches a result that is a present optional, whose value passes the test. */
  @SuppressWarnings("unchecked")
  private static <T> Matcher<CommandResultMessage<?>> answers(Predicate<T> test) {
    return matches(result -> ((Optional<T>) result.getPayload()).filter(test).isPresent());
  }
}
