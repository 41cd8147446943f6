package dev.docket.delivery;

import static dev.docket.delivery.Works.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.api.Request;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.Descent;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.RetryEffect;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.jdbc.TestDatabases;
import dev.docket.jdbc.Vendor;
import dev.docket.json.Json;
import dev.docket.link.Installed;
import dev.docket.outbox.Outbox;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.readmodel.Progress;
import dev.docket.runtime.DocketRuntime;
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
  private Works works;

  abstract Vendor vendor();

  @BeforeAll
  void open() {
    works =
        new Works(
                TestDatabases.create(vendor()), new Targets(Map.of("other.secret", "sesame-1234")))
            .deploy(Works.PROGRAM);
  }

  @AfterAll
  void close() {
    if (works != null) {
      works.close();
    }
  }

  @BeforeEach
  void enterNewTenant() {
    works.tenant = UUID.randomUUID().toString();
    works.receiver.answer(delivery -> Outcome.delivered());
  }

  @Test
  void nothingIsSentUntilAskedAndThenTheReturnCommitsOnceWithItsLineage() {
    ActionRequest request =
        ActionRequest.of(job("create", "j"), job("ask", "j"))
            .withKey("k")
            .withLineage(new ActionRequest.Lineage("c-1", null));
    ActionRecord record = works.execute(request);
    assertThat(record.effects()).extracting(ActionRecord.Effect::status).containsExactly("pending");
    assertThat(works.received()).isEmpty();

    works.pass(Duration.ZERO);
    works.pass(HOUR);

    assertThat(works.received())
        .singleElement()
        .satisfies(
            delivery -> assertThat(delivery.payload().toString()).isEqualTo("{\"job\":\"j\"}"));
    RecordExplanation.Effect effect = works.effect(record);
    assertThat(effect.attempts())
        .extracting(RecordExplanation.Delivery::outcome)
        .containsExactly("delivered");
    assertThat(works.explain(effect.returned().recordId()))
        .extracting(
            RecordExplanation::actor,
            RecordExplanation::causationId,
            RecordExplanation::correlationId,
            RecordExplanation::source,
            RecordExplanation::replay)
        .containsExactly(
            Roles.SYSTEM, record.recordId(), "c-1", "effect:" + effect.effectId(), "identical");
    assertThat(works.explain(record.recordId()).replay()).isEqualTo("identical");
    assertThat(works.execute(request).effects())
        .extracting(ActionRecord.Effect::status)
        .containsExactly("delivered");
  }

  @Test
  void aRequesterSeesHowAnEffectStandsButNoTimeWordsOrNames() {
    works.receiver.answer(delivery -> Outcome.permanent("NO", "A stored value"));
    ActionRecord record = works.start("tell", "j");
    works.pass(Duration.ZERO);
    works.docket.call(
        new CancelEffect(works.as(Roles.OPERATOR), record.effects().get(0).effectId()));
    assertThat(
            Json.text(
                works
                    .docket
                    .call(new ExplainRecord(works.as("clerk"), record.recordId()))
                    .effects()))
        .contains("cancelled", "failed", "NO")
        .doesNotContain("notBefore", "stored value", Roles.OPERATOR);
  }

  @Test
  void aRefusedRequestPlansNothing() {
    assertThat(
            works
                .execute(ActionRequest.of(job("create", "j"), job("ask", "j"), job("ask", "none")))
                .status())
        .isEqualTo(Status.DENIED);
    works.pass(HOUR);
    assertThat(works.list(null)).isEmpty();
    assertThat(works.received()).isEmpty();
  }

  @Test
  void aReturnSeesTheResultAndEverythingElseAsItWasWhenPlanned() {
    works.receiver.answer(delivery -> new Outcome.Delivered(Json.parse("{\"extra\": 0.25}")));
    LocalDate planned = LocalDate.ofInstant(works.clock.instant(), ZoneOffset.UTC);
    works.commit(
        job("w.owner.create", "o", "name", "Ann"),
        job("create", "j", "owner", "o"),
        job("ask", "j", "tag", "!"));
    works.commit(job("w.owner.update", "o", "name", "Bea"), job("update", "j", "price", "9.00"));
    works.pass(Duration.ofDays(2));
    assertThat(works.field("j", "note")).isEqualTo("J-Ann!clerk" + planned + "1.75");
  }

  @Test
  void aReturnWhoseExpressionHasNoValueIsShownAsRefused() {
    works.receiver.answer(delivery -> new Outcome.Delivered(Json.parse("{\"extra\": 1}")));
    ActionRecord record = works.start("ask", "j");
    works.pass(Duration.ZERO);
    assertThat(works.effect(record).returned())
        .extracting(
            RecordExplanation.Return::status,
            RecordExplanation.Return::recordId,
            back -> back.error().code())
        .containsExactly("refused", null, "EXPRESSION_FAILED");
  }

  @Test
  void waitsDoubleUntilTheAttemptsAreSpentAndThenTheFailureReturns() {
    works.receiver.answer(delivery -> Outcome.passing("BUSY", "Busy."));
    ActionRecord record = works.start("ask", "j");
    works.pass(Duration.ZERO);
    for (long waitMs : new long[] {1_000, 2_000}) {
      Duration wait = Duration.between(works.clock.instant(), works.list("pending").get(0).dueAt());
      assertThat(wait.toMillis()).isBetween(waitMs, waitMs * 6 / 5);
      int before = works.received().size();
      works.pass(wait.minusMillis(1));
      assertThat(works.received()).hasSize(before);
      works.pass(Duration.ofMillis(1));
    }
    assertThat(works.received()).extracting(Delivery::attempt).containsExactly(1, 2, 3);
    assertThat(works.effect(record).status()).isEqualTo("failed");
    assertThat(works.field("j", "note")).isEqualTo("BUSY");
  }

  @Test
  void aReceiverMayAskForALongerWait() {
    works.receiver.answer(delivery -> new Outcome.Passing(new Outcome.Failure("BUSY", ""), HOUR));
    works.start("ask", "j");
    works.pass(Duration.ZERO);
    assertThat(works.list("pending").get(0).dueAt()).isEqualTo(works.clock.instant().plus(HOUR));
  }

  @Test
  void anOperatorRetriesAFailureWhoseReturnIsNotRepeated() {
    works.receiver.answer(delivery -> Outcome.permanent("NO", "No."));
    ActionRecord record = works.start("ask", "j");
    var retry = new RetryEffect(works.as(Roles.OPERATOR), record.effects().get(0).effectId());
    works.pass(Duration.ZERO);
    works.commit(job("update", "j", "note", "seen"));
    works.docket.call(retry);
    works.pass(Duration.ZERO);
    assertThat(works.received()).hasSize(2);
    assertThat(works.field("j", "note")).isEqualTo("seen");

    works.receiver.answer(delivery -> Outcome.delivered());
    works.docket.call(retry);
    works.pass(Duration.ZERO);
    assertThat(works.field("j", "note")).isEqualTo("done");
    assertThat(works.effect(record).interventions())
        .extracting(RecordExplanation.Intervention::by)
        .containsExactly(Roles.OPERATOR, Roles.OPERATOR);
    assertThat(refusal(retry)).isEqualTo("INVALID_TRANSITION");
  }

  @Test
  void aRefusedReturnIsRecordedOnceAndAnOperatorCanSendItAgain() {
    ActionRecord record = works.start("picky", "j");
    works.pass(Duration.ZERO);
    String refused = works.effect(record).returned().recordId();
    works.pass(HOUR);
    assertThat(works.explain(refused).status()).isEqualTo(Status.DENIED);
    assertThat(works.list("refused"))
        .singleElement()
        .extracting(
            effect -> effect.returned().recordId(), effect -> effect.returned().error().code())
        .containsExactly(refused, "RULE_FAILED");

    works.commit(job("update", "j", "note", "ready"));
    works.docket.call(
        new RetryEffect(works.as(Roles.OPERATOR), record.effects().get(0).effectId()));
    works.pass(Duration.ZERO);
    assertThat(works.field("j", "ticks")).isEqualTo("1");
    assertThat(works.received()).hasSize(1);
    assertThat(works.list("refused")).isEmpty();
  }

  @Test
  void onlyItsTenantsOperatorCancelsAnEffect() {
    String id = works.start("ask", "j").effects().get(0).effectId();
    assertThat(refusal(new CancelEffect(works.as("clerk"), id))).isEqualTo("ACCESS_DENIED");
    assertThat(refusal(ListEffects.of(works.as("clerk"), null))).isEqualTo("ACCESS_DENIED");
    Actor stranger = Actor.of("x", "elsewhere", Roles.OPERATOR);
    assertThat(refusal(new CancelEffect(stranger, id))).isEqualTo("NOT_FOUND");
    assertThat(refusal(new ExplainEffect(stranger, id))).isEqualTo("NOT_FOUND");
    assertThat(works.docket.call(ListEffects.of(stranger, null)).effects()).isEmpty();

    assertThat(works.docket.call(new CancelEffect(works.as(Roles.OPERATOR), id)).status())
        .isEqualTo(EffectStatus.CANCELLED);
    assertThat(refusal(new RetryEffect(works.as(Roles.OPERATOR), id)))
        .isEqualTo("INVALID_TRANSITION");
    works.pass(HOUR);
    assertThat(works.received()).isEmpty();
  }

  @Test
  void theListIsPagedNewestFirst() {
    List.of("a", "b", "c").forEach(id -> works.start("tell", id));
    ListEffects.Page first =
        works.docket.call(new ListEffects(works.as(Roles.OPERATOR), "pending", "other", null, 2));
    ListEffects.Page second =
        works.docket.call(
            new ListEffects(works.as(Roles.OPERATOR), "pending", "other", first.next(), 2));
    assertThat(first.effects()).extracting(EffectSummary::id).containsExactly("c", "b");
    assertThat(second.effects()).extracting(EffectSummary::id).containsExactly("a");
    assertThat(second.next()).isNull();
    assertThat(refusal(ListEffects.of(works.as(Roles.OPERATOR), "late")))
        .isEqualTo("REQUEST_INVALID");
  }

  @Test
  void aTimerFiresAtItsTimeAndItsOwnActionDoesNotCancelItsReturn() {
    ActionRecord record = works.start("arm", "j");
    works.pass(HOUR.minusMillis(1));
    assertThat(works.field("j", "state")).isEqualTo("open");
    works.pass(Duration.ofMillis(1));
    assertThat(works.field("j", "state")).isEqualTo("expired");
    assertThat(works.field("j", "note")).startsWith("v");
    assertThat(works.effect(record).status()).isEqualTo("delivered");
  }

  @Test
  void theCommitThatMakesTheConditionFalseCancelsForGood() {
    ActionRecord record = works.start("arm", "j");
    ActionRecord closing = works.commit(job("update", "j", "state", "closed"));
    works.commit(job("update", "j", "state", "open"));
    works.pass(HOUR);
    assertThat(works.field("j", "state")).isEqualTo("open");
    assertThat(works.effect(record).status()).isEqualTo("cancelled");
    assertThat(works.effect(record).interventions())
        .extracting(RecordExplanation.Intervention::recordId)
        .containsExactly(closing.recordId());
  }

  @Test
  void soDoADeleteAComputedFieldAndThePlanningCommitItself() {
    ActionRecord deleted = works.start("arm", "j");
    works.commit(job("delete", "j"));
    ActionRecord counted =
        works.commit(job("w.owner.create", "o"), job("w.owner.identity.nag", "o"));
    assertThat(works.effect(counted).status()).isEqualTo("pending");
    works.commit(job("create", "k", "owner", "o"));
    ActionRecord stillborn = works.commit(job("arm", "k"), job("update", "k", "state", "closed"));

    assertThat(stillborn.effects().get(0).status()).isEqualTo("cancelled");
    assertThat(Stream.of(deleted, counted, stillborn).map(record -> works.effect(record).status()))
        .containsOnly("cancelled");
  }

  @Test
  void aConditionIsJudgedAtTheEndOfEachAtomicUnit() {
    ActionRequest flicker =
        ActionRequest.of(
            job("update", "j", "state", "closed"),
            job("update", "j", "state", "open"),
            job("arm", "j"));
    ActionRecord first = works.start("arm", "j");
    works.execute(flicker);
    assertThat(works.effect(first).status()).isEqualTo("pending");
    ActionRecord last = works.execute(flicker.withAtomicity(ActionRequest.Atomicity.COMMAND));
    assertThat(works.effect(first).status()).isEqualTo("cancelled");
    assertThat(works.effect(last).status()).isEqualTo("pending");
  }

  @Test
  void aCancellationDuringADeliveryStopsItsReturn() {
    ActionRecord record = works.start("ask", "j");
    String tenant = works.tenant;
    works.receiver.answer(
        delivery -> {
          if (delivery.tenant().equals(tenant)) {
            works.commit(job("update", "j", "state", "closed"));
          }
          return Outcome.delivered();
        });
    works.pass(Duration.ZERO);
    assertThat(works.effect(record))
        .extracting(
            RecordExplanation.Effect::status,
            RecordExplanation.Effect::returned,
            effect -> effect.attempts().get(0).outcome())
        .containsExactly("cancelled", null, "delivered");
    assertThat(works.field("j", "note")).isEmpty();
  }

  @Test
  void aChainThatFeedsItselfStopsAtTheStatedDepth() {
    works.start("spin", "j");
    works.pass(Duration.ZERO);
    assertThat(works.field("j", "ticks")).isEqualTo(String.valueOf(Descent.MAX_DEPTH + 1));
    assertThat(works.list("failed"))
        .singleElement()
        .extracting(effect -> effect.error().code())
        .isEqualTo("CHAIN_STOPPED");
  }

  @Test
  void aRecurringTimerDoesNot() {
    works.start("tick", "j");
    for (int minute = 0; minute < Descent.MAX_DEPTH + 2; minute++) {
      works.pass(Duration.ofMinutes(1));
    }
    assertThat(works.field("j", "ticks")).isEqualTo(String.valueOf(Descent.MAX_DEPTH + 3));
    works.docket.call(
        new CancelEffect(works.as(Roles.OPERATOR), works.list("pending").get(0).effectId()));
  }

  @Test
  void aTargetWithNoConfigurationRefusesByName() {
    ActionRequest request = ActionRequest.of(job("create", "j"), job("mail", "j"));
    assertThat(
            List.of(
                works.docket.call(new PlanActions(works.as("clerk"), request)).error(),
                works.docket.call(new PreflightActions(works.as("clerk"), request)).error(),
                works.execute(request).error()))
        .allSatisfy(
            error ->
                assertThat(error.code() + " " + error.message())
                    .startsWith("ADAPTER_UNAVAILABLE")
                    .contains("docket.targets.postRoom.host"));
  }

  @Test
  void whatAnAdapterSaysOrThrowsIsStoredWithoutItsSecrets() {
    works.receiver.answer(
        delivery -> {
          if (delivery.attempt() == 1) {
            throw new IllegalStateException(
                "at https://inside.example/ with " + delivery.target().get("secret"));
          }
          return Outcome.permanent(
              "NO", "Bad key " + delivery.target().get("secret").orElse("") + "\n");
        });
    ActionRecord record = works.start("tell", "j");
    works.pass(Duration.ZERO);
    works.pass(HOUR);
    assertThat(works.effect(record).attempts())
        .extracting(attempt -> attempt.error().message())
        .containsExactly("The adapter threw IllegalStateException.", "Bad key [redacted] ");
  }

  @Test
  void aRebuildKeepsWhatIsWaitingAndSendsNothingAgain() {
    works.start("ask", "done");
    works.start("arm", "waiting");
    works.start("arm", "watched");
    works.pass(Duration.ZERO);
    List<EffectSummary> before = works.list(null);

    works.docket.engine().rebuilder().rebuild(List.of(Outbox.MODEL), Progress.NONE);

    assertThat(works.list(null)).isEqualTo(before);
    works.commit(job("update", "watched", "state", "closed"));
    works.pass(HOUR);
    assertThat(works.received()).hasSize(1);
    assertThat(List.of(works.field("waiting", "state"), works.field("watched", "state")))
        .containsExactly("expired", "closed");
  }

  @Test
  void conditionsAndReturnsOutliveRestartsRenamesAndTheirDeclaration(@TempDir Path folder) {
    Location location =
        vendor() == Vendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor());
    try (var before = new Works(location).deploy(Works.PROGRAM)) {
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
    try (var after = new Works(location)) {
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
    try (var own = new Works(TestDatabases.create(vendor())).deploy(Works.PROGRAM)) {
      own.commit(job("create", "j", "price", "5"), job("remind", "j"));
      own.deploy(
          Works.PROGRAM
              .replace("price: {type: decimal, scale: 2, default: 1.50}", "price: {retired: true}")
              .replace("self.price", "self.ticks"));
      own.commit(job("update", "j", "note", "changed"));
      own.pass(HOUR);
      assertThat(own.received()).hasSize(1);
    }
  }

  @Test
  void theLinkerKnowsTheBuiltInAdaptersAsTheyAre() {
    try (var plain = DocketRuntime.start(DocketSettings.of(Location.memory()))) {
      assertThat(plain.installed()).isEqualTo(Installed.BUILT_IN);
    }
  }

  private String refusal(Request<?> request) {
    try {
      throw new AssertionError("Expected a refusal, got " + works.docket.call(request));
    } catch (RefusedException refused) {
      return refused.problem().code();
    }
  }
}
