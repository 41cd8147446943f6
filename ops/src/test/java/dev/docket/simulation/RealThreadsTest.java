package dev.docket.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.Shared;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * A few histories on each real database, for the races and the SQL that the scheduler leaves out.
 */
class RealThreadsTest {
  private static final int HISTORIES = 2;

  @Test
  void oneNodeOnH2PassesTheChecker() {
    run(2);
  }

  @Test
  void threeNodesOnPostgresDoToo() {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to simulate on it");
    run(1);
  }

  private static void run(long seed) {
    var coverage = new CoverageCounts();
    try (var quiet = QuietLogs.begin();
        var worlds = new RealWorlds()) {
      Set<Feature> always =
          Set.of(
              Feature.EFFECTS,
              Feature.ERASURE,
              Feature.LOST_CONNECTIONS,
              Feature.CRASH,
              Feature.MOVE);
      worlds.run(seed, HISTORIES, always, coverage);
    }
    assertThat(coverage.counts())
        .containsEntry("histories", HISTORIES)
        .containsKey("EXECUTE committed");
  }
}
