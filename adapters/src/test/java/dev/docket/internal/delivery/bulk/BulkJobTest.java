package dev.docket.internal.delivery.bulk;

import static dev.docket.internal.delivery.bulk.BulkFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.api.Request;
import dev.docket.audit.ReplayRecords;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.BulkResult;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.StartBulkJob;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.Filter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BulkJobTest {

  @ParameterizedTest
  @EnumSource
  void eachInstanceHasOneTurnThoughTheActionChangesWhatMatches(DatabaseVendor vendor) {
    try (var node = new BulkFixture(TestDatabases.create(vendor)).deploy(BulkFixture.PROGRAM)) {
      node.createMany(300);
      node.commit("update", "b0001", Map.of("next", "b0002"));
      node.commit("create", "\uff21", Map.of());
      node.commit("create", "\ud834\udd1e", Map.of());

      BulkJob closed = node.run(request("close").where(Filter.eq("open", true)));
      BulkJob copied = node.run(request("copy"));

      assertThat(List.of(closed, copied))
          .extracting(BulkJob::status, BulkJob::total, BulkJob::committed)
          .containsExactly(
              tuple(BulkJob.Status.DONE, 302L, 301L), tuple(BulkJob.Status.DONE, 302L, 302L));
      assertThat(node.values("turns"))
          .hasSize(604)
          .containsEntry("b0002", "0")
          .containsEntry("b0299", "1")
          .doesNotContainValue("2");
      assertThat(node.docket.call(VerifyLog.by(BulkFixture.ADMIN)).findings()).isEmpty();
      assertThat(node.docket.call(ReplayRecords.all(node.as(Roles.AUDITOR))).diverged()).isEmpty();
    }
  }

  @Test
  void aJobAndItsDryRunHaveTheCallersOwnRights() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      node.commit("create", "a", Map.of("owner", "agent"));
      node.commit("create", "b", Map.of("owner", "agent", "size", 2));
      node.commit("create", "c", Map.of());
      Actor agent = node.as("agent");
      BulkRequest own = BulkRequest.of("m.bill.identity.chase", "own", Map.of());

      PlanBulkJob.Page first = node.docket.call(new PlanBulkJob(agent, own, null, 1));
      PlanBulkJob.Page second = node.docket.call(new PlanBulkJob(agent, own, first.next(), 1));
      assertThat(first)
          .isEqualTo(
              new PlanBulkJob.Page(2, List.of(new PlanBulkJob.Result("a", true, null)), "a"));
      assertThat(second.results().get(0).error().code()).isEqualTo("ACCESS_DENIED");
      assertThat(second.next()).isNull();
      assertThat(node.jobs()).isEmpty();

      BulkJob job = node.docket.call(new StartBulkJob(agent, own));
      node.docket.deliverDue();
      assertThat(node.results(job, false))
          .extracting(BulkResult::id, BulkResult::status)
          .containsExactly(
              tuple("a", BulkResult.Status.COMMITTED), tuple("b", BulkResult.Status.REFUSED));
      assertThat(node.docket.call(new ListBulkJobs(node.as("clerk"), null, null, 10)).jobs())
          .isEmpty();
      assertThat(node.docket.call(new ListBulkJobs(agent, null, null, 10)).jobs()).hasSize(1);
      assertRefused(node, new GetBulkJob(node.as("clerk"), job.jobId()), "NOT_FOUND");
      assertRefused(
          node,
          new ListBulkResults(
              Actor.of("agent", "other", Roles.OPERATOR), job.jobId(), false, null, 1),
          "NOT_FOUND");
      assertRefused(node, new CancelBulkJob(node.as(Roles.AUDITOR), job.jobId()), "ACCESS_DENIED");
      assertRefused(node, new StartBulkJob(agent, request("chase")), "ACCESS_DENIED");
      assertRefused(
          node,
          new StartBulkJob(agent, BulkRequest.of("m.bill.identity.close", "own", Map.of())),
          "ACCESS_DENIED");
      assertRefused(
          node, new StartBulkJob(agent, own.where(Filter.eq("size", 2))), "QUERY_INVALID");
    }
  }

  @Test
  void whatNoInstanceCouldTakeStartsNoJob() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      Map.of(
              request("nothing"), "NOT_FOUND",
              request("create"), "REQUEST_INVALID",
              request("chase").resuming(), "REQUEST_INVALID",
              BulkRequest.of("m.bill.update", "list", Map.of("size", "big")), "PAYLOAD_INVALID",
              BulkRequest.of("m.bill.update", "list", Map.of("seen", "\u20ac".repeat(6_000))),
                  "TOO_LARGE",
              BulkRequest.of("m.bill.update", "totals", Map.of()), "QUERY_INVALID")
          .forEach(
              (request, code) ->
                  assertRefused(node, new StartBulkJob(node.as("clerk"), request), code));
      assertThat(node.jobs()).isEmpty();

      IntStream.range(0, BulkRequests.MAX_RUNNING_PER_TENANT)
          .forEach(n -> node.start(request("chase")));
      assertRefused(node, new StartBulkJob(node.as("clerk"), request("chase")), "OVERLOADED");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aJobGoesOnAfterItsNodeIsLostAndAfterItIsCancelled(
      DatabaseVendor vendor, @TempDir Path folder) {
    Location location = TestDatabases.reopenable(vendor, folder);
    BulkRequest request = request("vet").withKey("k");
    try (var node = new BulkFixture(location).deploy(BulkFixture.PROGRAM)) {
      node.createMany(6);
      node.policy =
          question -> question.id().equals("b0003") ? fault() : !question.id().equals("b0001");
      assertThat(node.run(request))
          .extracting(BulkJob::status, BulkJob::committed, BulkJob::refused)
          .containsExactly(BulkJob.Status.RUNNING, 2L, 1L);
    }
    try (var node = new BulkFixture(location)) {
      node.policy = question -> !question.id().equals("b0005") || fault();
      node.docket.deliverDue();
      BulkJob job = node.start(request);
      assertThat(job).extracting(BulkJob::deduped, BulkJob::committed).containsExactly(true, 4L);

      node.policy = question -> true;
      node.docket.call(new CancelBulkJob(node.as(Roles.OPERATOR), job.jobId()));
      node.runAt("2030-01-02T00:00:00Z");
      assertThat(node.run(request))
          .extracting(BulkJob::status, BulkJob::committed)
          .containsExactly(BulkJob.Status.CANCELLED, 4L);
      assertThat(node.run(request.resuming()))
          .extracting(BulkJob::status, BulkJob::committed)
          .containsExactly(BulkJob.Status.DONE, 5L);

      assertThat(node.values("turns")).containsEntry("b0001", "0").doesNotContainValue("2");
      assertThat(node.results(job, false)).extracting(BulkResult::id).hasSize(6).isSorted();
      assertRefused(
          node,
          new StartBulkJob(node.as("clerk"), request.where(Filter.eq("size", 1))),
          "IDEMPOTENCY_REUSE");
    }
  }

  @Test
  void aFaultThatLastsCountsAsARefusalAndTheJobGoesOn() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      node.createMany(2);
      var asked = new AtomicInteger();
      node.policy =
          question -> question.id().equals("b0001") || (asked.incrementAndGet() > 0 && fault());
      BulkJob job = node.start(request("vet"));

      for (var next = node.docket.deliverDue(); next.isPresent(); next = node.docket.deliverDue()) {
        node.clock.set(next.get());
      }

      assertThat(asked).hasValue(JobDriver.MAX_TRIES);
      assertThat(node.results(job, false))
          .extracting(BulkResult::status)
          .containsExactly(BulkResult.Status.REFUSED, BulkResult.Status.COMMITTED);
    }
  }

  @Test
  void aRenameStopsAJobAndAnyOtherDeploymentDoesNot() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      node.createMany(2);
      BulkJob spared = node.start(request("chase"));
      node.deploy(BulkFixture.PROGRAM.replace("< 100", "< 99")).docket.deliverDue();
      BulkJob stopped = node.start(request("chase").withKey("k"));
      node.deploy(BulkFixture.PROGRAM.replace("dueOn: {", "payBy: {renamedFrom: dueOn, "))
          .docket
          .deliverDue();

      assertThat(node.reread(spared).committed()).isEqualTo(2);
      assertThat(node.reread(stopped).error().message()).contains("renamed", "resume");
      assertThat(node.run(request("chase").withKey("k").resuming()).committed()).isEqualTo(2);
    }
  }

  @Test
  void aJobIsResumedUnderTheNewNamesOfWhatItsRequestHad() {
    try (var node = new BulkFixture(Location.memory()).deploy(BulkFixture.PROGRAM)) {
      node.createMany(2);
      BulkJob stopped = node.start(request("chase").withKey("k"));
      node.deploy(
              BulkFixture.PROGRAM.replace(
                  "chase:\n", "remind:\n                renamedFrom: chase\n"))
          .docket
          .deliverDue();

      assertRefused(
          node,
          new StartBulkJob(node.as("clerk"), request("close").withKey("k").resuming()),
          "IDEMPOTENCY_REUSE");
      assertThat(node.run(request("remind").withKey("k").resuming()))
          .returns(stopped.jobId(), BulkJob::jobId)
          .returns(2L, BulkJob::committed);
    }
  }

  @ParameterizedTest
  @EnumSource
  void personalValuesOfTheFilterAndPayloadOutliveNoErasure(DatabaseVendor vendor) {
    try (var node = new BulkFixture(TestDatabases.create(vendor)).deploy(BulkFixture.PROGRAM)) {
      node.commit("create", "a", Map.of("email", "old@example.com"));
      Function<String, BulkRequest> change =
          name ->
              BulkRequest.of("m.bill.update", "list", Map.of("email", "new" + name))
                  .where(Filter.eq("email", "old" + name))
                  .withKey("k");

      assertThat(node.run(change.apply("@example.com")).committed()).isEqualTo(1);
      node.run(request("erase"));

      assertThat(node.export()).doesNotContain("@example.com");
      assertThat(
              node.docket
                  .engine()
                  .store()
                  .<Integer>read(
                      snapshot -> snapshot.sql().fetch("select 1 from docket_evidence").size()))
          .isZero();
      assertThat(node.start(change.apply("@guess.example")).deduped())
          .as("the key confirms no guess")
          .isTrue();
    }
  }

  @Test
  void theKeyConfirmsNoGuessAtAValueThatALookupTook() {
    String program =
        BulkFixture.PROGRAM
            .replace("personal: true", "personal: true, unique: true")
            .replace("self.size < 100", "\"found('bill', {'email': input.note})\"")
            .replace(", seen: self.seen + input.note", "");
    try (var node = new BulkFixture(Location.memory()).deploy(program)) {
      node.commit("create", "a", Map.of("email", "ann@example.com"));
      Function<String, BulkRequest> naming =
          email ->
              BulkRequest.of("m.bill.identity.chase", "list", Map.of("note", email)).withKey("k");

      assertThat(node.run(naming.apply("ann@example.com")).committed()).isEqualTo(1);
      node.run(request("erase"));

      assertThat(node.export()).doesNotContain("@example.com");
      assertThat(node.start(naming.apply("guess@example.com")).deduped()).isTrue();
    }
  }

  private static boolean fault() {
    throw new IllegalStateException("The policy's service is down");
  }

  private static void assertRefused(BulkFixture node, Request<?> request, String code) {
    assertThatThrownBy(() -> node.docket.call(request))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused ->
                assertThat(refused.problem().code()).as(refused.getMessage()).isEqualTo(code));
  }
}
