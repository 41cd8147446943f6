package dev.docket.internal.delivery.bulk;

import static dev.docket.internal.delivery.bulk.BulkFixture.withSchedules;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkResult;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.RunSchedule;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.projection.bulk.JobModel;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.maintenance.VerifyLog;
import dev.docket.source.ProgramSource;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduleTest {

  private static final String DAILY =
      "chase: {cron: '0 7 * * *', action: bill.chase, where: self.dueOn < today, payload: {note: \"string(today) + ' '\"}}";

  @ParameterizedTest
  @EnumSource
  void aRefusalStopsNeitherOtherInstancesNorTenantsNorTheNextFiring(DatabaseVendor vendor) {
    try (var node = new BulkFixture(TestDatabases.create(vendor)).deploy(withSchedules(DAILY))) {
      for (String tenant : List.of("u", "t")) {
        node.tenant = tenant;
        node.commit("create", "a", Map.of("dueOn", "2030-01-01", "size", 100));
        node.commit("create", "b", Map.of("dueOn", "2030-01-01"));
        node.commit("create", "c", Map.of("dueOn", "2030-01-02"));
        node.commit("create", "d", Map.of());
      }

      assertThat(node.docket.deliverDue()).contains(Instant.parse("2030-01-02T06:00:00Z"));
      node.runAt("2030-01-02T06:00:00Z");
      node.runAt("2030-01-02T05:00:00Z");
      node.runAt("2030-01-02T06:00:01Z");
      node.runAt("2030-01-03T06:00:00Z");

      for (String tenant : List.of("u", "t")) {
        node.tenant = tenant;
        assertThat(node.values("seen"))
            .isEqualTo(Map.of("a", "", "b", "2030-01-02 2030-01-03 ", "c", "2030-01-03 ", "d", ""));
      }
      ListSchedules.Entry entry =
          node.docket.call(new ListSchedules(node.as(Roles.OPERATOR))).schedules().get(0);
      assertThat(entry.lastAt()).isEqualTo("2030-01-03T06:00:00Z");
      assertThat(entry.nextAt()).isEqualTo("2030-01-04T06:00:00Z");
      assertThat(entry.lastJob())
          .extracting(BulkJob::status, BulkJob::total, BulkJob::committed, BulkJob::refused)
          .containsExactly(BulkJob.Status.DONE, 3L, 2L, 1L);
      BulkResult refusal = node.results(entry.lastJob(), true).get(0);
      assertThat(refusal.error().code()).isEqualTo("RULE_FAILED");
      assertThat(node.docket.call(new ExplainRecord(node.as(Roles.AUDITOR), refusal.recordId())))
          .extracting(
              RecordExplanation::actor,
              RecordExplanation::source,
              RecordExplanation::correlationId,
              RecordExplanation::replay)
          .containsExactly(Roles.SYSTEM, "schedule:m.chase", entry.lastJob().jobId(), "identical");
      assertThat(node.docket.call(VerifyLog.by(BulkFixture.ADMIN)).findings()).isEmpty();
    }
  }

  @Test
  void ofTheMissedFiringsTheLatestRunsOrAllDoEachWithItsOwnDay() {
    for (boolean all : List.of(false, true)) {
      try (var node = new BulkFixture(Location.memory())) {
        node.deploy(withSchedules(all ? DAILY.replace("where", "missed: all, where") : DAILY));
        node.commit("create", "a", Map.of("dueOn", "2030-01-02"));

        node.runAt("2030-01-06T05:00:00Z");

        assertThat(node.values("seen"))
            .containsEntry("a", all ? "2030-01-03 2030-01-04 2030-01-05 " : "2030-01-05 ");
      }
    }
  }

  @Test
  void aLongSeriesOfFiringsVerifies() {
    try (var node = new BulkFixture(Location.memory())) {
      node.deploy(withSchedules("all: {cron: '0 * * * *', action: bill.chase, missed: all}"));
      node.commit("create", "a", Map.of());

      node.runAt("2030-01-06T12:00:00Z");

      assertThat(node.values("turns")).containsEntry("a", "120");
      assertThat(node.docket.call(VerifyLog.by(BulkFixture.ADMIN)).findings()).isEmpty();
    }
  }

  @Test
  void aNewOrChangedScheduleDoesNotFireForThePastAndAnotherChangeLosesNoFiring() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      node.commit("create", "a", Map.of("dueOn", "2030-01-01"));
      node.clock.set(Instant.parse("2030-01-05T12:00:00Z"));
      node.deploy(withSchedules(DAILY)).runAt("2030-01-05T12:00:00Z");
      node.clock.set(Instant.parse("2030-01-07T12:00:00Z"));
      String changed = withSchedules(DAILY.replace("0 7", "0 8"));
      node.deploy(changed).runAt("2030-01-07T12:00:00Z");
      assertThat(node.jobs()).isEmpty();

      node.clock.set(Instant.parse("2030-01-08T12:00:00Z"));
      node.deploy(changed.replace("  m:\n", "  n:\n    renamedFrom: m\n"))
          .runAt("2030-01-08T12:00:00Z");
      node.deploy(changed.replace("  m:\n", "  m:\n    renamedFrom: n\n"))
          .runAt("2030-01-08T12:00:00Z");

      assertThat(node.values("seen")).containsEntry("a", "2030-01-08 ");
    }
  }

  @Test
  void aMissedFiringOutlivesAnyChangeButOfItsTimesOrItsAction() {
    try (var node = new BulkFixture(Location.memory()).deploy(withSchedules(DAILY))) {
      node.commit("create", "a", Map.of("dueOn", "2030-01-01"));
      String corrected = withSchedules(DAILY.replace("< today", "<= today").replace("' '", "';'"));
      String renamed =
          corrected
              .replace("bill.chase", "bill.remind")
              .replace("chase:\n", "remind:\n                renamedFrom: chase\n");
      String replaced = renamed.replaceAll("bill.remind.*}}", "bill.close}}");

      int day = 2;
      for (String program : List.of(corrected, renamed, replaced)) {
        node.clock.set(Instant.parse("2030-01-0%sT12:00:00Z".formatted(day++)));
        node.deploy(program).docket.deliverDue();
      }

      assertThat(node.values("seen")).containsEntry("a", "2030-01-02;2030-01-03;");
      assertThat(node.jobs()).hasSize(2);
    }
  }

  @Test
  void aScheduleThatHasFiredCountsFromItsNewTimes() {
    try (var node = new BulkFixture(Location.memory()).deploy(withSchedules(DAILY))) {
      node.commit("create", "a", Map.of("dueOn", "2030-01-01"));
      node.runAt("2030-01-02T12:00:00Z");
      node.deploy(withSchedules(DAILY.replace("0 7", "0 9"))).docket.deliverDue();
      assertThat(node.jobs()).hasSize(1);

      node.deploy(withSchedules(DAILY.replace("0 7", "0 6"))).runAt("2030-01-03T05:00:00Z");

      assertThat(node.values("seen")).containsEntry("a", "2030-01-02 2030-01-03 ");
    }
  }

  @Test
  void aFiringThatSelectsNothingAddsOneEventAndIsNotRepeated() {
    try (var node = new BulkFixture(Location.memory()).deploy(withSchedules(DAILY))) {
      for (int tenant = 0; tenant < 70; tenant++) {
        node.tenant = "t" + tenant;
        node.commit("create", "a", Map.of());
      }
      long before = node.docket.engine().store().tail().position();

      node.runAt("2030-01-02T06:00:00Z");

      assertThat(node.docket.engine().store().tail().position()).isEqualTo(before + 1);
      node.commit("update", "a", Map.of("dueOn", "2029-01-01"));
      node.docket.engine().rebuild(List.of(JobModel.MODEL), ProgressListener.NONE);
      node.runAt("2030-01-02T07:00:00Z");
      assertThat(node.jobs()).isEmpty();
    }
  }

  @Test
  void eachInstanceIsTestedAgainAtItsTurnAndAPayloadWithNoValueIsARefusal() {
    String schedules =
        "close: {cron: '0 7 * * *', action: bill.close, where: self.open},"
            + "note: {cron: '0 8 * * *', action: bill.chase, where: self.id == 'b', payload: {note: self.next.owner}}";
    try (var node = new BulkFixture(Location.memory()).deploy(withSchedules(schedules))) {
      node.commit("create", "b", Map.of());
      node.commit("create", "a", Map.of("next", "b"));

      node.runAt("2030-01-02T07:00:00Z");

      assertThat(node.results(node.jobs().get(1), false))
          .extracting(BulkResult::id, BulkResult::status)
          .containsExactly(
              tuple("a", BulkResult.Status.COMMITTED), tuple("b", BulkResult.Status.SKIPPED));
      assertThat(node.results(node.jobs().get(0), true))
          .extracting(BulkResult::id, result -> result.error().code(), BulkResult::recordId)
          .containsExactly(tuple("b", "EXPRESSION_FAILED", null));
    }
  }

  @Test
  void anOperatorRunsOneNowInTheirTenantAlone() {
    try (var node =
        new BulkFixture(Location.memory())
            .deploy(withSchedules("purge: {cron: '0 0 1 1 *', action: bill.erase}"))) {
      for (String tenant : List.of("u", "t")) {
        node.tenant = tenant;
        node.commit("create", "a", Map.of("email", tenant + "@example.com"));
      }
      assertThatThrownBy(() -> node.docket.call(new RunSchedule(node.as("clerk"), "m.purge", null)))
          .hasMessageContaining(Roles.OPERATOR);

      var run = new RunSchedule(node.as(Roles.OPERATOR), "m.purge", "k");
      node.docket.call(run);
      node.docket.deliverDue();

      assertThat(node.docket.call(run))
          .extracting(BulkJob::deduped, BulkJob::committed)
          .containsExactly(true, 1L);
      assertThat(node.export()).contains("u@example.com").doesNotContain("t@example.com");
    }
  }

  @Test
  void twoNodesThatFireAndRunTogetherGiveEachInstanceOneTurn() {
    Location shared = TestDatabases.create(DatabaseVendor.POSTGRESQL);
    try (var one =
            new BulkFixture(shared)
                .deploy(
                    withSchedules("all: {cron: '0 7 * * *', action: bill.chase, missed: all}"));
        var other = new BulkFixture(shared)) {
      one.createMany(150);
      one.commit("update", "b0070", Map.of("size", 100));

      var racing = CompletableFuture.runAsync(() -> other.runAt("2030-01-04T06:00:00Z"));
      one.runAt("2030-01-04T06:00:00Z");
      racing.join();

      assertThat(one.jobs())
          .extracting(BulkJob::committed, BulkJob::refused)
          .isEqualTo(Collections.nCopies(3, tuple(149L, 1L)));
      assertThat(Set.copyOf(one.values("turns").values())).containsExactlyInAnyOrder("0", "3");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cron: '0 7 * *', action: bill.chase                                    | has five fields
          cron: '0 25 * * *', action: bill.chase                                 | cannot be read
          cron: '*/0 7 * * *', action: bill.chase                                | cannot be read
          cron: '0 7 1,L * *', action: bill.chase                                | L must be the whole
          cron: '0 7 30 2 *', action: bill.chase                                 | never fires
          cron: '0 7 * * *', action: bill.chace                                  | bill.chase
          cron: '0 7 * * *', action: bill.copy                                   | must list it under 'roles'
          cron: '0 7 * * *', action: bill.create                                 | instances that exist
          cron: '0 7 * * *', action: bill.chase, missed: al                      | value of 'missed'
          cron: '0 7 * * *', action: bill.chase, payload: {note: self.size}      | The input 'note'
          cron: '0 7 * * *', action: bill.chase, payload: {note: self.email}     | not marked personal
          cron: '0 7 * * *', action: bill.chase, where: self.size + 1 > 2        | cannot be lowered
          """)
  void aScheduleThatCannotWorkIsALinkError(String schedule, String message) {
    var installed = new Installed(Map.of(), List.of("vetting@1"));

    LinkResult result =
        new Linker(installed)
            .link(ProgramSource.ofText("p.yaml", withSchedules("s: {" + schedule + "}")));

    assertThatThrownBy(result::orElseThrow).hasMessageContaining(message);
  }
}
