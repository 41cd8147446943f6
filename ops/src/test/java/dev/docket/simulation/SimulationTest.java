package dev.docket.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.bench.LocalPostgres;
import dev.docket.simulation.checker.History;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.HistoryViolation;
import dev.docket.simulation.checker.SerializabilityChecker;
import dev.docket.testing.Shared;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A quick round on each database, and proof that the checker can say no. */
class SimulationTest {
  private static final int STEPS = 500;
  private static final CoverageCounts TALLY = new CoverageCounts();
  private static QuietLogs quiet;
  private static History onH2;

  @BeforeAll
  static void simulateOnH2(@TempDir Path folder) {
    quiet = QuietLogs.begin();
    onH2 = new SimulationRound(9, SimulationRound.Database.h2(folder), TALLY).run(STEPS);
  }

  @AfterAll
  static void logAgain() {
    quiet.close();
  }

  @Test
  void oneNodeOnH2KeepsThePromiseThroughFaultsAndCrashes() {
    assertThat(TALLY.counts())
        .containsKeys(
            "EXECUTE committed",
            "EXECUTE repeated",
            "EXECUTE partial",
            "deliveries",
            "crashes",
            "events of type erasure.step",
            "fault at COMMIT",
            "fault at SYNC");
  }

  @Test
  void threeNodesOnPostgresDoToo() {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to simulate on it");
    var coverage = new CoverageCounts();
    try (var postgres = new LocalPostgres()) {
      new SimulationRound(2, SimulationRound.Database.postgres(postgres.newDatabase()), coverage)
          .run(STEPS);
    }
    assertThat(coverage.counts())
        .containsKeys(
            "EXECUTE committed",
            "EXECUTE repeated",
            "deliveries",
            "crashes",
            "fault at COMMIT",
            "fault at LATE_COMMIT",
            "commits sent with no lock");
  }

  @Test
  void theCheckerSeesAnAcknowledgementThatTheLogLacks() {
    Call committed =
        first(call -> call.answer().has("recordId") && !call.answer().path("deduped").asBoolean());
    assertRefused(
        atTheEnd(committed, ((ObjectNode) committed.request().deepCopy()).put("source", "lost")),
        "is not in the log");
  }

  @Test
  void theCheckerSeesAStaleRead() {
    Call early = first(call -> call.kind() == Kind.QUERY && call.answer().has("rows"));
    assertRefused(atTheEnd(early, early.request()), "A query missed");
  }

  @Test
  void theCheckerSeesAReturnWithNoDelivery() {
    assertThatThrownBy(
            () -> SerializabilityChecker.check(new History(onH2.calls(), List.of(), onH2.log())))
        .hasMessageContaining("its receiver never said");
  }

  @Test
  void theCheckerSeesAnErasureThatWasNeverCompleted() {
    List<Entry> log =
        onH2.log().stream()
            .map(
                entry ->
                    new Entry(
                        entry.position(),
                        entry.stream(),
                        entry.type().replace("erasure.completed", "erasure.step"),
                        entry.tenant(),
                        entry.metadata(),
                        entry.payload()))
            .toList();
    assertThatThrownBy(
            () -> SerializabilityChecker.check(new History(onH2.calls(), onH2.attempts(), log)))
        .hasMessageContaining("never completed");
  }

  private static Call first(Predicate<Call> wanted) {
    return onH2.calls().stream().filter(wanted).findFirst().orElseThrow();
  }

  private static Call atTheEnd(Call call, JsonNode request) {
    return new Call(
        Long.MAX_VALUE - 1,
        Long.MAX_VALUE,
        call.node(),
        call.kind(),
        call.tenant(),
        request,
        call.answer());
  }

  private static void assertRefused(Call extra, String why) {
    List<Call> calls = Stream.concat(onH2.calls().stream(), Stream.of(extra)).toList();
    assertThatThrownBy(
            () -> SerializabilityChecker.check(new History(calls, onH2.attempts(), onH2.log())))
        .isInstanceOf(HistoryViolation.class)
        .hasMessageContaining(why);
  }
}
