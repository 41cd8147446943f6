package dev.docket.internal.projection.audit;

import static dev.docket.internal.projection.audit.AuditFixture.fill;
import static dev.docket.internal.projection.audit.AuditFixture.jar;
import static dev.docket.internal.projection.audit.AuditFixture.pour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.admission.ApplyGraph;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReplayTest {
  private final AuditFixture jars = new AuditFixture(Location.memory());

  @BeforeEach
  void enterNewTenant() {
    jars.enterNewTenant();
  }

  @AfterAll
  void stop() {
    jars.close();
  }

  @Test
  void replaysCommitsRefusalsAndResumedRecordsButNoFaultsAndAsksNobody() {
    jars.stock("a", "b", "cracked");
    jars.resumed();
    assertThat(jars.send(pour("a", "b", 99)).status()).isEqualTo(Status.DENIED);
    assertThat(jars.send(seal("a")).status()).isEqualTo(Status.COMMITTED);
    ActionRecord fault = jars.send(seal("cracked"));
    assertThat(fault.status()).isEqualTo(Status.FAILED);
    int asked = jars.policyCalls.get();

    for (ReplayReport report :
        List.of(
            replay(null, null),
            replay(jars.search(RecordFilter.ANY), null),
            replay(null, AuditFixture.PROGRAM))) {
      assertThat(List.of(report.replayed(), report.identical(), report.skipped()))
          .containsExactly(5L, 5L, 1L);
      assertThat(report.position()).isEqualTo(fault.position());
    }
    assertThat(jars.policyCalls).hasValue(asked);
    assertThat(jars.docket.engine().store().read(ReadSnapshot::position))
        .isEqualTo(fault.position());
  }

  @Test
  void findsADecisionThatWasAlteredAndStillExplainsWhatTheLogSays() {
    jars.stock("a");
    ActionRecord record = jars.send(fill("a", 7));
    jars.alter("action.seed", "\"grams\":7", "\"grams\":8");

    for (ReplayReport report :
        List.of(replay(null, null), replay(List.of(record.recordId()), null))) {
      assertThat(report.agrees()).isFalse();
      assertThat(report.diverged())
          .singleElement()
          .satisfies(
              found -> {
                assertThat(List.of(found.recordId(), found.aspect()))
                    .containsExactly(record.recordId(), "changes");
                assertThat(Json.tree(found.was().detail()).at("/changed/grams").asInt())
                    .isEqualTo(7);
                assertThat(Json.tree(found.now().detail()).at("/changed/grams").asInt())
                    .isEqualTo(8);
              });
    }
    RecordExplanation audited =
        jars.docket.call(new ExplainRecord(jars.auditor(), record.recordId()));
    assertThat(audited.replay()).isEqualTo("diverged");
    assertThat(Json.text(audited.changes()))
        .isEqualTo(
            "[{\"entity\":\"pantry.jar\",\"id\":\"a\",\"field\":\"grams\",\"before\":0,\"after\":7}]");
    assertThat(
            Json.text(
                jars.docket.call(new ExplainRecord(jars.cook("ann"), record.recordId())).changes()))
        .isEqualTo("[{\"entity\":\"pantry.jar\",\"field\":\"grams\"}]");
  }

  @Test
  void aFullReplayTrustsNoSeedAboutTheState() {
    jars.stock("a", "b");
    jars.send(fill("a", 41));
    ActionRecord record = jars.send(pour("a", "b", 1));
    jars.alter("instance.changed", "41}}", "42}}");

    assertThat(replay(List.of(record.recordId()), null).agrees()).isTrue();
    assertThat(replay(null, null).diverged())
        .extracting(ReplayReport.Divergence::recordId)
        .contains(record.recordId());
  }

  @Test
  void replaysAdmissionsApartAndFindsOneThatWasAltered() {
    var operator = Actor.of("olive", jars.tenant, Roles.OPERATOR);
    jars.docket.call(
        new ApplyGraph(
            operator, "main", AuditFixture.GRAPH, Json.NODES.nullNode(), false, null, "k"));
    assertThat(replay(null, null).admissions())
        .isEqualTo(new ReplayReport.Admissions(2, 2, 0, List.of()));

    jars.alter("cluster.receipt", "\"generation\":1", "\"generation\":2");
    ReplayReport report = replay(null, null);
    assertThat(report.replayed()).isZero();
    assertThat(report.agrees()).isFalse();
    assertThat(report.admissions().diverged())
        .extracting(ReplayReport.Admission::stream)
        .containsExactly("cluster/" + jars.tenant + "/main");
  }

  @Test
  void newNamesWordsAndFieldsAreNoDivergence() {
    jars.stock("a", "b");
    jars.send(jar(null), fill("a", 3), pour("a", "b", 1), seal("a"));
    jars.send(pour("a", "b", 99));
    String proposal =
        AuditFixture.renamed()
            .replace("Too little is left.", "Not enough.")
            .replace(
                "  shelf: {type: ref",
                "  colour: {type: string, default: clear}\n              shelf: {type: ref");

    assertThat(replay(null, proposal))
        .extracting(ReplayReport::identical, ReplayReport::diverged)
        .containsExactly(3L, List.of());
  }

  @Test
  void aQuestionThatAPolicyWasNeverAskedLeavesTheOutcomeUnknown() {
    jars.stock("a");
    jars.send(fill("a", 1));
    int asked = jars.policyCalls.get();

    assertThat(
            replay(
                    null,
                    AuditFixture.PROGRAM.replace(
                        "  fill:\n", "  fill:\n                policies: [inspected]\n"))
                .diverged())
        .extracting(ReplayReport.Divergence::rule, found -> found.now().status())
        .containsExactly(tuple("pantry.inspected", "unknown"));
    assertThat(jars.policyCalls).hasValue(asked);

    jars.send(seal("a"));
    assertThat(
            replay(
                    null,
                    AuditFixture.PROGRAM.replace(
                        "inspector@1}", "inspector@1, with: {strict: true}}"))
                .diverged())
        .extracting(found -> found.now().status())
        .containsExactly("unknown");
  }

  @Test
  void isForTheTenantsAuditorsAlone() {
    String foreign = jars.stock("a").recordId();
    assertThatThrownBy(() -> jars.docket.call(ReplayRecords.all(jars.cook("ann"))))
        .hasMessageContaining(Roles.AUDITOR);
    jars.enterNewTenant();

    assertThat(replay(null, null).replayed()).isZero();
    assertThatThrownBy(() -> replay(List.of(foreign), null)).hasMessageContaining("no record");
    assertThatThrownBy(() -> replay(null, "blueprint: [")).hasMessageContaining("does not link");
  }

  @ParameterizedTest
  @EnumSource
  void followsDeploymentsAlikeOnTheHeapAndInScratchTables(DatabaseVendor vendor) {
    try (var own = new AuditFixture(TestDatabases.create(vendor))) {
      own.stock("a", "b", "c");
      ActionRecord early = own.send(pour("a", "b", 1));
      String explained =
          Json.text(own.docket.call(new ExplainRecord(own.auditor(), early.recordId())));
      own.send(fill("a", 9), ActionCommand.of("pantry.jar.delete", "c", Map.of()));
      own.deploy(AuditFixture.renamed());
      own.send(ActionCommand.of("pantry.pot.create", "d", Map.of("tag", "c", "shelf", "s")));
      assertThat(
              own.send(ActionCommand.of("pantry.pot.create", "e", Map.of("tag", "a")))
                  .error()
                  .code())
          .isEqualTo("UNIQUE_VIOLATION");
      own.deploy(
          AuditFixture.renamed()
              .replace(
                  "number: {type: integer, initial: \"next('jar')\"}",
                  "number: {retired: true}\n              bonus: {type: integer, default: 2}")
              .replace("self.grams + input.grams", "self.grams + input.grams + self.bonus"));
      assertThat(
              own.send(ActionCommand.of("pantry.pot.content.fill", "b", Map.of("grams", 1)))
                  .results()
                  .get(0)
                  .output()
                  .toString())
          .isEqualTo("{\"load\":12}");
      assertThat(own.send(ActionCommand.of("pantry.shelf.delete", "s", Map.of())).error().code())
          .isEqualTo("STILL_REFERENCED");

      Engine engine = own.docket.engine();
      for (long stateBytes : List.of(0L, 3_000L, 1L << 20)) {
        ReplayReport report =
            new Replayer(
                    engine.store(),
                    engine.programs(),
                    new ProgramVerifier(Installed.BUILT_IN, 0),
                    ProfileVerifier::new,
                    stateBytes)
                .replayAllTenants(null, null, ProgressListener.NONE);
        assertThat(report.diverged()).isEmpty();
        assertThat(List.of(report.identical(), report.admissions().identical()))
            .containsExactly(7L, 3L);
      }
      assertThat(Json.text(own.docket.call(new ExplainRecord(own.auditor(), early.recordId()))))
          .isEqualTo(explained);
    }
  }

  private ReplayReport replay(List<String> records, String blueprint) {
    return jars.docket.call(
        new ReplayRecords(
            jars.auditor(),
            records,
            AnyValue.ofNullable(blueprint == null ? null : Json.tree(blueprint))));
  }

  private static ActionCommand seal(String id) {
    return ActionCommand.of("pantry.jar.content.seal", id, Map.of());
  }
}
