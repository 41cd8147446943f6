package dev.docket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.api.Docket;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.bench.LocalPostgres;
import dev.docket.fixtures.scenario.Sandbox;
import dev.docket.fixtures.scenario.ScenarioRunner;
import dev.docket.fixtures.scenario.Verdict;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** {@code docket test} plays the same year on H2. */
class CommerceYearTest {
  private static final String YEAR =
      "fixtures/src/main/resources/dev/docket/fixtures/programs/commerce/tests/year.yaml";
  private static final Instant EVE_OF_ERASURE = Instant.parse("2030-11-11T00:00:00Z");
  private static final Actor AUDITOR = Actor.of("audrey", "default", Roles.AUDITOR, Roles.ADMIN);

  private ReplayReport beforeErasure;
  private ReplayReport replay;
  private Verification verification;

  @Test
  void theYearRunsOnPostgresAndThenReplaysAndVerifies() throws Exception {
    List<Verdict> verdicts = new ArrayList<>();

    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed");
    try (var postgres = new LocalPostgres()) {
      var settings = DocketSettings.of(Location.url(postgres.newDatabase()));
      new ScenarioRunner(
              (clock, adapters) -> open(settings.withClock(clock).withAll(adapters), clock),
              name -> true)
          .run(Shared.root().resolve(YEAR), verdicts::add);
    }

    assertThat(verdicts).singleElement().extracting(Verdict::failures).isEqualTo(List.of());
    assertThat(beforeErasure.identical()).isEqualTo(beforeErasure.replayed()).isGreaterThan(80);
    assertThat(replay.diverged()).isEmpty();
    assertThat(replay.erased()).isPositive().isEqualTo(replay.replayed() - replay.identical());
    assertThat(verification.findings()).isEmpty();
  }

  private Sandbox open(DocketSettings settings, Clock clock) {
    var runtime = DocketRuntime.start(settings);
    return new Sandbox() {
      @Override
      public Docket docket() {
        return runtime;
      }

      @Override
      public Optional<Instant> deliverDue() {
        if (beforeErasure == null && clock.instant().isAfter(EVE_OF_ERASURE)) {
          beforeErasure = runtime.call(ReplayRecords.all(AUDITOR));
        }
        return runtime.deliverDue();
      }

      @Override
      public void close() {
        try (runtime) {
          replay = runtime.call(ReplayRecords.all(AUDITOR));
          verification = runtime.call(VerifyLog.by(AUDITOR));
        }
      }
    };
  }
}
