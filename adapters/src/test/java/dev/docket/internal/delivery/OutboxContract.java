package dev.docket.internal.delivery;

import static dev.docket.internal.delivery.DeliveryFixture.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.api.Request;
import dev.docket.delivery.Targets;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.RetryEffect;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.effect.EffectChain;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.outbox.OutboxModel;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** An effect's life, on a clock that the test moves. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OutboxContract {
  private static final Duration HOUR = Duration.ofHours(1);
  private DeliveryFixture fixture;

  abstract DatabaseVendor vendor();

  @BeforeAll
  void open() {
    fixture =
        new DeliveryFixture(
                TestDatabases.create(vendor()), new Targets(Map.of("other.secret", "sesame-1234")))
            .deploy(DeliveryFixture.PROGRAM);
  }

  @AfterAll
  void close() {
    if (fixture != null) {
      fixture.close();
    }
  }

  @BeforeEach
  void enterNewTenant() {
    fixture.tenant = UUID.randomUUID().toString();
    fixture.receiver.answer(delivery -> Outcome.delivered());
  }

  @Test
  void nothingIsSentUntilAskedAndThenTheReturnCommitsOnceWithItsLineage() {
    ActionRequest request =
        ActionRequest.of(job("create", "j"), job("ask", "j"))
            .withKey("k")
            .withLineage(new ActionRequest.Lineage("c-1", null));
    ActionRecord record = fixture.execute(request);
    assertThat(record.effects()).extracting(ActionRecord.Effect::status).containsExactly("pending");
    assertThat(fixture.received()).isEmpty();

    fixture.pass(Duration.ZERO);
    fixture.pass(HOUR);

    assertThat(fixture.received())
        .singleElement()
        .satisfies(
            delivery -> assertThat(delivery.payload().toString()).isEqualTo("{\"job\":\"j\"}"));
    RecordExplanation.Effect effect = fixture.effect(record);
    assertThat(effect.attempts())
        .extracting(RecordExplanation.Delivery::outcome)
        .containsExactly("delivered");
    assertThat(fixture.explain(effect.returned().recordId()))
        .extracting(
            RecordExplanation::actor,
            RecordExplanation::causationId,
            RecordExplanation::correlationId,
            RecordExplanation::source,
            RecordExplanation::replay)
        .containsExactly(
            Roles.SYSTEM, record.recordId(), "c-1", "effect:" + effect.effectId(), "identical");
    assertThat(fixture.explain(record.recordId()).replay()).isEqualTo("identical");
    assertThat(fixture.execute(request).effects())
        .extracting(ActionRecord.Effect::status)
        .containsExactly("delivered");
  }

  @Test
  void aRequesterSeesHowAnEffectStandsButNoTimeWordsOrNames() {
    fixture.receiver.answer(delivery -> Outcome.permanent("NO", "A stored value"));
    ActionRecord record = fixture.start("tell", "j");
    fixture.pass(Duration.ZERO);
    fixture.docket.call(
        new CancelEffect(fixture.as(Roles.OPERATOR), record.effects().get(0).effectId()));
    assertThat(
            Json.text(
                fixture
                    .docket
                    .call(new ExplainRecord(fixture.as("clerk"), record.recordId()))
                    .effects()))
        .contains("cancelled", "failed", "NO")
        .doesNotContain("notBefore", "stored value", Roles.OPERATOR);
  }

  @Test
  void aRefusedRequestPlansNothing() {
    assertThat(
            fixture
                .execute(ActionRequest.of(job("create", "j"), job("ask", "j"), job("ask", "none")))
                .status())
        .isEqualTo(Status.DENIED);
    fixture.pass(HOUR);
    assertThat(fixture.list(null)).isEmpty();
    assertThat(fixture.received()).isEmpty();
  }

  @Test
  void aReturnSeesTheResultAndEverythingElseAsItWasWhenPlanned() {
    fixture.receiver.answer(delivery -> new Outcome.Delivered(Json.parse("{\"extra\": 0.25}")));
    LocalDate planned = LocalDate.ofInstant(fixture.clock.instant(), ZoneOffset.UTC);
    fixture.commit(
        job("w.owner.create", "o", "name", "Ann"),
        job("create", "j", "owner", "o"),
        job("ask", "j", "tag", "!"));
    fixture.commit(job("w.owner.update", "o", "name", "Bea"), job("update", "j", "price", "9.00"));
    fixture.pass(Duration.ofDays(2));
    assertThat(fixture.field("j", "note")).isEqualTo("J-Ann!clerk" + planned + "1.75");
  }

  @Test
  void aReturnWhoseExpressionHasNoValueIsShownAsRefused() {
    fixture.receiver.answer(delivery -> new Outcome.Delivered(Json.parse("{\"extra\": 1}")));
    ActionRecord record = fixture.start("ask", "j");
    fixture.pass(Duration.ZERO);
    assertThat(fixture.effect(record).returned())
        .extracting(
            RecordExplanation.Return::status,
            RecordExplanation.Return::recordId,
            back -> back.error().code())
        .containsExactly("refused", null, "EXPRESSION_FAILED");
  }

  @Test
  void waitsDoubleUntilTheAttemptsAreSpentAndThenTheFailureReturns() {
    fixture.receiver.answer(delivery -> Outcome.passing("BUSY", "Busy."));
    ActionRecord record = fixture.start("ask", "j");
    fixture.pass(Duration.ZERO);
    for (long waitMs : new long[] {1_000, 2_000}) {
      Duration wait =
          Duration.between(fixture.clock.instant(), fixture.list("pending").get(0).dueAt());
      assertThat(wait.toMillis()).isBetween(waitMs, waitMs * 6 / 5);
      int before = fixture.received().size();
      fixture.pass(wait.minusMillis(1));
      assertThat(fixture.received()).hasSize(before);
      fixture.pass(Duration.ofMillis(1));
    }
    assertThat(fixture.received()).extracting(Delivery::attempt).containsExactly(1, 2, 3);
    assertThat(fixture.effect(record).status()).isEqualTo("failed");
    assertThat(fixture.field("j", "note")).isEqualTo("BUSY");
  }

  @Test
  void aReceiverMayAskForALongerWait() {
    fixture.receiver.answer(delivery -> new Outcome.Passing(new Outcome.Failure("BUSY", ""), HOUR));
    fixture.start("ask", "j");
    fixture.pass(Duration.ZERO);
    assertThat(fixture.list("pending").get(0).dueAt())
        .isEqualTo(fixture.clock.instant().plus(HOUR));
  }

  @Test
  void anOperatorRetriesAFailureWhoseReturnIsNotRepeated() {
    fixture.receiver.answer(delivery -> Outcome.permanent("NO", "No."));
    ActionRecord record = fixture.start("ask", "j");
    var retry = new RetryEffect(fixture.as(Roles.OPERATOR), record.effects().get(0).effectId());
    fixture.pass(Duration.ZERO);
    fixture.commit(job("update", "j", "note", "seen"));
    fixture.docket.call(retry);
    fixture.pass(Duration.ZERO);
    assertThat(fixture.received()).hasSize(2);
    assertThat(fixture.field("j", "note")).isEqualTo("seen");

    fixture.receiver.answer(delivery -> Outcome.delivered());
    fixture.docket.call(retry);
    fixture.pass(Duration.ZERO);
    assertThat(fixture.field("j", "note")).isEqualTo("done");
    assertThat(fixture.effect(record).interventions())
        .extracting(RecordExplanation.Intervention::by)
        .containsExactly(Roles.OPERATOR, Roles.OPERATOR);
    assertThat(refusal(retry)).isEqualTo("INVALID_TRANSITION");
  }

  @Test
  void aRefusedReturnIsRecordedOnceAndAnOperatorCanSendItAgain() {
    ActionRecord record = fixture.start("picky", "j");
    fixture.pass(Duration.ZERO);
    String refused = fixture.effect(record).returned().recordId();
    fixture.pass(HOUR);
    assertThat(fixture.explain(refused).status()).isEqualTo(Status.DENIED);
    assertThat(fixture.list("refused"))
        .singleElement()
        .extracting(
            effect -> effect.returned().recordId(), effect -> effect.returned().error().code())
        .containsExactly(refused, "RULE_FAILED");

    fixture.commit(job("update", "j", "note", "ready"));
    fixture.docket.call(
        new RetryEffect(fixture.as(Roles.OPERATOR), record.effects().get(0).effectId()));
    fixture.pass(Duration.ZERO);
    assertThat(fixture.field("j", "ticks")).isEqualTo("1");
    assertThat(fixture.received()).hasSize(1);
    assertThat(fixture.list("refused")).isEmpty();
  }

  @Test
  void onlyItsTenantsOperatorCancelsAnEffect() {
    String id = fixture.start("ask", "j").effects().get(0).effectId();
    assertThat(refusal(new CancelEffect(fixture.as("clerk"), id))).isEqualTo("ACCESS_DENIED");
    assertThat(refusal(ListEffects.of(fixture.as("clerk"), null))).isEqualTo("ACCESS_DENIED");
    Actor stranger = Actor.of("x", "elsewhere", Roles.OPERATOR);
    assertThat(refusal(new CancelEffect(stranger, id))).isEqualTo("NOT_FOUND");
    assertThat(refusal(new ExplainEffect(stranger, id))).isEqualTo("NOT_FOUND");
    assertThat(fixture.docket.call(ListEffects.of(stranger, null)).effects()).isEmpty();

    assertThat(fixture.docket.call(new CancelEffect(fixture.as(Roles.OPERATOR), id)).status())
        .isEqualTo(EffectStatus.CANCELLED);
    assertThat(refusal(new RetryEffect(fixture.as(Roles.OPERATOR), id)))
        .isEqualTo("INVALID_TRANSITION");
    fixture.pass(HOUR);
    assertThat(fixture.received()).isEmpty();
  }

  @Test
  void theListIsPagedNewestFirst() {
    List.of("a", "b", "c").forEach(id -> fixture.start("tell", id));
    ListEffects.Page first =
        fixture.docket.call(
            new ListEffects(fixture.as(Roles.OPERATOR), "pending", "other", null, 2));
    ListEffects.Page second =
        fixture.docket.call(
            new ListEffects(fixture.as(Roles.OPERATOR), "pending", "other", first.next(), 2));
    assertThat(first.effects()).extracting(EffectSummary::id).containsExactly("c", "b");
    assertThat(second.effects()).extracting(EffectSummary::id).containsExactly("a");
    assertThat(second.next()).isNull();
    assertThat(refusal(ListEffects.of(fixture.as(Roles.OPERATOR), "late")))
        .isEqualTo("REQUEST_INVALID");
  }

  @Test
  void aTimerFiresAtItsTimeAndItsOwnActionDoesNotCancelItsReturn() {
    ActionRecord record = fixture.start("arm", "j");
    fixture.pass(HOUR.minusMillis(1));
    assertThat(fixture.field("j", "state")).isEqualTo("open");
    fixture.pass(Duration.ofMillis(1));
    assertThat(fixture.field("j", "state")).isEqualTo("expired");
    assertThat(fixture.field("j", "note")).startsWith("v");
    assertThat(fixture.effect(record).status()).isEqualTo("delivered");
  }

  @Test
  void theCommitThatMakesTheConditionFalseCancelsForGood() {
    ActionRecord record = fixture.start("arm", "j");
    ActionRecord closing = fixture.commit(job("update", "j", "state", "closed"));
    fixture.commit(job("update", "j", "state", "open"));
    fixture.pass(HOUR);
    assertThat(fixture.field("j", "state")).isEqualTo("open");
    assertThat(fixture.effect(record).status()).isEqualTo("cancelled");
    assertThat(fixture.effect(record).interventions())
        .extracting(RecordExplanation.Intervention::recordId)
        .containsExactly(closing.recordId());
  }

  @Test
  void soDoADeleteAComputedFieldAndThePlanningCommitItself() {
    ActionRecord deleted = fixture.start("arm", "j");
    fixture.commit(job("delete", "j"));
    ActionRecord counted =
        fixture.commit(job("w.owner.create", "o"), job("w.owner.identity.nag", "o"));
    assertThat(fixture.effect(counted).status()).isEqualTo("pending");
    fixture.commit(job("create", "k", "owner", "o"));
    ActionRecord stillborn = fixture.commit(job("arm", "k"), job("update", "k", "state", "closed"));

    assertThat(stillborn.effects().get(0).status()).isEqualTo("cancelled");
    assertThat(
            Stream.of(deleted, counted, stillborn).map(record -> fixture.effect(record).status()))
        .containsOnly("cancelled");
  }

  @Test
  void aConditionIsJudgedAtTheEndOfEachAtomicUnit() {
    ActionRequest flicker =
        ActionRequest.of(
            job("update", "j", "state", "closed"),
            job("update", "j", "state", "open"),
            job("arm", "j"));
    ActionRecord first = fixture.start("arm", "j");
    fixture.execute(flicker);
    assertThat(fixture.effect(first).status()).isEqualTo("pending");
    ActionRecord last = fixture.execute(flicker.withAtomicity(ActionRequest.Atomicity.COMMAND));
    assertThat(fixture.effect(first).status()).isEqualTo("cancelled");
    assertThat(fixture.effect(last).status()).isEqualTo("pending");
  }

  @Test
  void aCancellationDuringADeliveryStopsItsReturn() {
    ActionRecord record = fixture.start("ask", "j");
    String tenant = fixture.tenant;
    fixture.receiver.answer(
        delivery -> {
          if (delivery.tenant().equals(tenant)) {
            fixture.commit(job("update", "j", "state", "closed"));
          }
          return Outcome.delivered();
        });
    fixture.pass(Duration.ZERO);
    assertThat(fixture.effect(record))
        .extracting(
            RecordExplanation.Effect::status,
            RecordExplanation.Effect::returned,
            effect -> effect.attempts().get(0).outcome())
        .containsExactly("cancelled", null, "delivered");
    assertThat(fixture.field("j", "note")).isEmpty();
  }

  @Test
  void aChainThatFeedsItselfStopsAtTheStatedDepth() {
    fixture.start("spin", "j");
    fixture.pass(Duration.ZERO);
    assertThat(fixture.field("j", "ticks")).isEqualTo(String.valueOf(EffectChain.MAX_DEPTH + 1));
    assertThat(fixture.list("failed"))
        .singleElement()
        .extracting(effect -> effect.error().code())
        .isEqualTo("CHAIN_STOPPED");
  }

  @Test
  void aRecurringTimerDoesNot() {
    fixture.start("tick", "j");
    for (int minute = 0; minute < EffectChain.MAX_DEPTH + 2; minute++) {
      fixture.pass(Duration.ofMinutes(1));
    }
    assertThat(fixture.field("j", "ticks")).isEqualTo(String.valueOf(EffectChain.MAX_DEPTH + 3));
    fixture.docket.call(
        new CancelEffect(fixture.as(Roles.OPERATOR), fixture.list("pending").get(0).effectId()));
  }

  @Test
  void aTargetWithNoConfigurationRefusesByName() {
    ActionRequest request = ActionRequest.of(job("create", "j"), job("mail", "j"));
    assertThat(
            List.of(
                fixture.docket.call(new PlanActions(fixture.as("clerk"), request)).error(),
                fixture.docket.call(new PreflightActions(fixture.as("clerk"), request)).error(),
                fixture.execute(request).error()))
        .allSatisfy(
            error ->
                assertThat(error.code() + " " + error.message())
                    .startsWith("ADAPTER_UNAVAILABLE")
                    .contains("docket.targets.postRoom.host"));
  }

  @Test
  void whatAnAdapterSaysOrThrowsIsStoredWithoutItsSecrets() {
    fixture.receiver.answer(
        delivery -> {
          if (delivery.attempt() == 1) {
            throw new IllegalStateException(
                "at https://inside.example/ with " + delivery.target().get("secret"));
          }
          return Outcome.permanent(
              "NO", "Bad key " + delivery.target().get("secret").orElse("") + "\n");
        });
    ActionRecord record = fixture.start("tell", "j");
    fixture.pass(Duration.ZERO);
    fixture.pass(HOUR);
    assertThat(fixture.effect(record).attempts())
        .extracting(attempt -> attempt.error().message())
        .containsExactly("The adapter threw IllegalStateException.", "Bad key [redacted] ");
  }

  @Test
  void aRebuildKeepsWhatIsWaitingAndSendsNothingAgain() {
    fixture.start("ask", "done");
    fixture.start("arm", "waiting");
    fixture.start("arm", "watched");
    fixture.pass(Duration.ZERO);
    List<EffectSummary> before = fixture.list(null);

    fixture.docket.engine().rebuilder().rebuild(List.of(OutboxModel.MODEL), ProgressListener.NONE);

    assertThat(fixture.list(null)).isEqualTo(before);
    fixture.commit(job("update", "watched", "state", "closed"));
    fixture.pass(HOUR);
    assertThat(fixture.received()).hasSize(1);
    assertThat(List.of(fixture.field("waiting", "state"), fixture.field("watched", "state")))
        .containsExactly("expired", "closed");
  }

  @Test
  void conditionsAndReturnsOutliveRestartsRenamesAndTheirDeclaration(@TempDir Path folder) {
    Location location =
        vendor() == DatabaseVendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor());
    try (var before = new DeliveryFixture(location).deploy(DeliveryFixture.PROGRAM)) {
      List.of("fires", "lapses").forEach(id -> before.start("arm", id));
      before.deploy(
          """
          blueprint: works
          roles: [clerk]
          modules:
            w:
              entities:
                owner: {retired: true}
                task:
                  renamedFrom: w.job
                  facets:
                    identity:
                      fields:
                        phase: {type: string, default: open, renamedFrom: state}
                        note: {type: string}
                        price: {type: decimal, scale: 2}
                        ticks: {type: integer}
                        owner: {retired: true}
                      actions:
                        update: {roles: [clerk, "docket:system"]}
                  projections:
                    all: {roles: [clerk], fields: [phase, note]}
          """);
    }
    try (var after = new DeliveryFixture(location)) {
      after.commit(
          job("w.task.update", "lapses", "phase", "closed"),
          job("w.task.update", "fires", "ticks", 5));
      assertThat(after.list("cancelled")).extracting(EffectSummary::id).containsExactly("lapses");
      after.pass(HOUR);
      assertThat(after.field("w.task", "fires", "phase")).isEqualTo("expired");
      assertThat(after.field("w.task", "fires", "note")).startsWith("v");
    }
  }

  @Test
  void aConditionOnARetiredFieldKeepsItsLastValue() {
    try (var own =
        new DeliveryFixture(TestDatabases.create(vendor())).deploy(DeliveryFixture.PROGRAM)) {
      own.commit(job("create", "j", "price", "5"), job("remind", "j"));
      own.deploy(
          DeliveryFixture.PROGRAM
              .replace("price: {type: decimal, scale: 2, default: 1.50}", "price: {retired: true}")
              .replace("self.price", "self.ticks"));
      own.commit(job("update", "j", "note", "changed"));
      own.pass(HOUR);
      assertThat(own.received()).hasSize(1);
    }
  }

  @Test
  void theLinkerKnowsTheBuiltInAdaptersAsTheyAre() {
    try (var plain = DocketAssembly.start(DocketSettings.of(Location.memory()))) {
      assertThat(plain.installed()).isEqualTo(Installed.BUILT_IN);
    }
  }

  private String refusal(Request<?> request) {
    try {
      throw new AssertionError("Expected a refusal, got " + fixture.docket.call(request));
    } catch (RefusedException refused) {
      return refused.problem().code();
    }
  }
}
