package dev.docket.internal.store;

import static dev.docket.internal.store.UncachedInstancesTest.assertSound;
import static dev.docket.internal.store.UncachedInstancesTest.balance;
import static dev.docket.internal.store.UncachedInstancesTest.open;
import static dev.docket.internal.store.UncachedInstancesTest.transfer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.Status;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rows that the writer leaves out of its commits: no reader, node or failure may lose sight of one.
 */
@Timeout(120)
class WriteBehindTest {
  private static final Actor TELLER = Actor.of("tess", "t", "teller");

  @TempDir Path folder;

  private final FaultyConnections wire = new FaultyConnections();

  @ParameterizedTest
  @EnumSource
  void aQuerySeesEveryAcknowledgedChange(DatabaseVendor vendor) throws SQLException {
    DocketSettings settings = settings(vendor);
    try (DocketAssembly node = open(settings)) {
      for (int paid = 0, round = 0; round < 3; round++) {
        paid += payUntilBehind(node);

        assertThat(received(node)).isEqualTo(paid);
      }
      assertSound(node);
    }
  }

  @ParameterizedTest
  @EnumSource
  void tablesThatAWriterLeftBehindVerifyAndAreCaughtUp(DatabaseVendor vendor) throws SQLException {
    DocketSettings settings = settings(vendor);
    int paid = leaveBehind(settings);

    assertThat(
            new OfflineMaintenance(settings.location())
                .verify(null, ProgressListener.NONE)
                .findings())
        .isEmpty();
    try (DocketAssembly node = DocketAssembly.start(settings)) {
      assertThat(balance(node.submit(transfer(1, 2)))).isEqualTo(99 + paid + ".00");
      assertThat(received(node)).isEqualTo(paid - 1);
      assertSound(node);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"docket_head", "docket_r%_e1"})
  void aTableThatIsDroppedMeanwhileIsMadeAgain(String pattern) throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.H2);
    int paid = leaveBehind(settings);
    try (Database database = Database.openWithoutMigrating(settings.location());
        Connection connection = database.dedicated(List.of())) {
      DSLContext sql = database.sql(connection);
      sql.execute(
          "drop table "
              + sql.fetchValue(
                  "select table_name from information_schema.tables where table_name like ?",
                  pattern));
    }

    try (DocketAssembly node = DocketAssembly.start(settings)) {
      assertThat(received(node)).isEqualTo(paid);
      assertSound(node);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLostCommitCostsNoRow(FaultyConnections.Fault fault) throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings)) {
      int paid = payUntilBehind(node);
      wire.next(fault);
      node.call(transfer(0, 1));
      paid += 1 + payUntilBehind(node);
      wire.next(fault); // It meets the catch-up.

      assertThat(received(node)).isEqualTo(paid);
      assertSound(node);
    }
  }

  @Test
  void aNodeThatJoinsSeesEveryChangeAndEndsTheWritingBehind() throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings)) {
      int paid = payUntilBehind(node);
      try (DocketAssembly other = DocketAssembly.start(settings)) {
        assertThat(received(other)).isEqualTo(paid);
        node.engine().lease().orElseThrow().renew();
        other.call(transfer(0, 1));
        node.call(transfer(0, 1));

        assertThat(trails(settings)).isFalse();
        assertThat(List.of(received(node), received(other))).containsOnly(paid + 2);
      }
      assertSound(node);
    }
  }

  @Test
  void nothingIsWrittenBehindWhileAnotherProcessHoldsTheRebuildLock() throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings);
        Database other = Database.openWithoutMigrating(settings.location())) {
      payUntilBehind(node);

      Optional<Long> trail =
          JdbcStore.forWork(other)
              .runExclusiveJob(
                  Duration.ofMinutes(1),
                  job -> {
                    node.call(transfer(0, 1));
                    return LogHead.findTrail(job.sql());
                  });

      assertThat(trail).isEmpty();
      assertSound(node);
    }
  }

  /** The clock stands still, so the writer is never idle. */
  private DocketSettings settings(DatabaseVendor vendor) {
    return DocketSettings.of(TestDatabases.reopenable(vendor, folder))
        .withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
        .with(new WriteBehind.Threshold(0))
        .withConnections(wire);
  }

  /** A node that stops writes nothing more, just as one that is killed. */
  private static int leaveBehind(DocketSettings settings) throws SQLException {
    open(settings).close();
    int paid = 0;
    do {
      try (DocketAssembly node = DocketAssembly.start(settings)) {
        paid += payUntilBehind(node);
      }
    } while (!trails(settings));
    return paid;
  }

  /** Returns how many transfers that took, since the health monitor may catch the tables up. */
  private static int payUntilBehind(DocketAssembly node) {
    int paid = 0;
    do {
      assertThat(node.call(transfer(0, 1)).status()).isEqualTo(Status.COMMITTED);
      paid++;
    } while (!node.engine().store().read(snapshot -> LogHead.read(snapshot.sql()).trails()));
    return paid;
  }

  private static boolean trails(DocketSettings settings) throws SQLException {
    try (Database database = Database.openWithoutMigrating(settings.location());
        Connection connection = database.dedicated(List.of())) {
      return LogHead.read(database.sql(connection)).trails();
    }
  }

  private static int received(DocketAssembly node) {
    return node.call(new RunQuery(TELLER, QueryRequest.of("bank.account", "list"))).rows().stream()
            .filter(row -> row.text("number").equals("1"))
            .findFirst()
            .orElseThrow()
            .decimal("balance")
            .intValueExact()
        - 100;
  }
}
