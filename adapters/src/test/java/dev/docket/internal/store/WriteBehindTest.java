package dev.docket.internal.store;

import static dev.docket.internal.store.UncachedInstancesTest.assertSound;
import static dev.docket.internal.store.UncachedInstancesTest.balance;
import static dev.docket.internal.store.UncachedInstancesTest.open;
import static dev.docket.internal.store.UncachedInstancesTest.transfer;
import static dev.docket.testing.Polling.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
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
  void aNodeThatCannotForwardSeesEveryChangeAndEndsTheWritingBehind() throws SQLException {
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
  void aNodeThatForwardsHasTheHolderCatchUp() {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    var followers = new FaultyConnections();
    try (DocketAssembly holder = open(settings.with(NodeSettings.listening("127.0.0.1:0")));
        DocketAssembly follower = DocketAssembly.start(settings.withConnections(followers))) {
      await(() -> follower.logs().main().forwarding().orElseThrow().forwardsTo().isPresent());
      holder.engine().lease().orElseThrow().renew();
      followers.statements();

      int paid = payUntilBehind(follower);

      assertThat(received(follower)).isEqualTo(paid);
      assertThat(followers.statements()).isEmpty();
      assertSound(holder);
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

  @ParameterizedTest
  @EnumSource
  void aNodeThatStopsLeavesTheTablesCurrent(DatabaseVendor vendor) throws SQLException {
    DocketSettings settings = settings(vendor);
    try (DocketAssembly node = open(settings)) {
      payUntilBehind(node);
    }

    assertThat(trails(settings)).isFalse();
  }

  @Test
  void aRowThatTheDatabaseRefusesCostsOnlyItsOwnRequest() {
    Map<String, Object> values = new HashMap<>();
    IntStream.range(0, 150).forEach(n -> values.put("f" + n, "Some Ordinary Answer " + n));
    String fields =
        values.keySet().stream().map(name -> ", " + name + ": {type: string}").collect(joining());
    String program =
        NotesNode.PROGRAM
            .replace("title: {type: string}", "title: {type: string}" + fields)
            .replace(
                "create: {roles: [clerk]}", "create: {roles: [clerk]}, update: {roles: [clerk]}");
    try (DocketAssembly node = DocketAssembly.start(settings(DatabaseVendor.POSTGRESQL))) {
      node.deployFile(ProgramSource.ofTexts(Map.of("notes.yaml", program)));
      node.call(note("create", Map.of("title", "kept")));

      assertThatThrownBy(() -> node.call(note("update", values)))
          .isInstanceOf(RefusedException.class);

      assertThat(NotesNode.titles(node)).containsExactly("kept");
      assertSound(node);
    }
  }

  @Test
  void aChangeOfTextIsWrittenWithItsCommit() throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings)) {
      payUntilBehind(node);

      node.call(
          new ExecuteActions(
              TELLER,
              ActionRequest.of(
                  ActionCommand.of("crm.customer.update", "c0", Map.of("name", "D")))));

      assertThat(trails(settings)).isFalse();
    }
  }

  private static ExecuteActions note(String action, Map<String, Object> values) {
    return new ExecuteActions(
        NotesNode.CLERK, ActionRequest.of(ActionCommand.of("desk.note." + action, "n", values)));
  }

  /** The clock stands still, so the writer is never idle. */
  private DocketSettings settings(DatabaseVendor vendor) {
    return DocketSettings.of(TestDatabases.reopenable(vendor, folder))
        .withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
        .with(new WriteBehind.Threshold(0))
        .withConnections(wire);
  }

  /** Each node loses its last catch-up and the retry, and so ends as one that is killed. */
  private static int leaveBehind(DocketSettings settings) throws SQLException {
    open(settings).close();
    int paid = 0;
    do {
      var dying = new FaultyConnections();
      try (DocketAssembly node = DocketAssembly.start(settings.withConnections(dying))) {
        paid += payUntilBehind(node);
        dying.next(FaultyConnections.Fault.LOST_BEFORE);
        dying.next(FaultyConnections.Fault.LOST_BEFORE);
      }
    } while (!trails(settings));
    return paid;
  }

  /** Returns how many transfers that took, since the health monitor may catch the tables up. */
  private static int payUntilBehind(DocketAssembly node) {
    node.call(
        new ExecuteActions(
            TELLER,
            ActionRequest.of(
                ActionCommand.of(
                    "bank.account.funds.deposit", "a0", Map.of("amount", 1_000_000)))));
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
