package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.maintenance.VerifyLog;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What it costs the writer to act on instances that it has not cached, and that it stays right. */
@Timeout(120)
class UncachedInstancesTest {
  private static final Actor TELLER = Actor.of("tess", "t", "teller");
  private static final int ACCOUNTS = 12;

  @TempDir Path folder;

  private final FaultyConnections wire = new FaultyConnections();

  @ParameterizedTest
  @EnumSource
  void anEvictedInstanceIsLoadedWithoutReadingTheLog(DatabaseVendor vendor) {
    try (DocketAssembly node = open(settings(vendor).withCachedAggregates(2))) {
      IntStream.range(0, 3 * ACCOUNTS).forEach(n -> node.call(transfer(n, n + 1)));
      wire.statements();

      IntStream.range(0, ACCOUNTS).forEach(n -> node.call(transfer(n, n + 5)));

      assertThat(wire.statements()).noneMatch(sql -> sql.contains("from docket_block"));
      assertSound(node);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLoadThatReadManyEventsIsNotRepeated(DatabaseVendor vendor) {
    DocketSettings settings = settings(vendor);
    try (DocketAssembly node = open(settings)) {
      IntStream.range(0, 10).forEach(n -> node.call(transfer(0, 1)));
    }
    for (boolean readsLog : List.of(true, false)) {
      try (DocketAssembly node = DocketAssembly.start(settings)) {
        node.call(transfer(2, 3));
        wire.statements();

        node.call(transfer(1, 0));

        assertThat(wire.statements().stream().anyMatch(sql -> sql.contains("from docket_block")))
            .isEqualTo(readsLog);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchReadsWhileTheLastCommitsAndSeesWhatThatWrote(DatabaseVendor vendor) {
    DocketSettings settings = settings(vendor).withCachedAggregates(1);
    try (DocketAssembly node = open(settings)) {
      IntStream.range(0, 4).forEach(n -> node.call(transfer(10 + n % 2, 11 - n % 2)));
    }

    try (DocketAssembly node = DocketAssembly.start(settings)) {
      node.call(transfer(10, 11));
      var reached = new CompletableFuture<Void>();
      var release = new CompletableFuture<Void>();
      wire.holdNext(
          () -> {
            reached.complete(null);
            release.join();
          },
          null);
      CompletableFuture<ActionRecord> first = node.submit(transfer(0, 1));
      reached.join();
      var decided = new CompletableFuture<Void>();
      node.engine()
          .sequencer()
          .registerHandlerInterceptor(
              (unit, chain) -> {
                Object answer = chain.proceed();
                decided.complete(null);
                return answer;
              });

      CompletableFuture<ActionRecord> unrelated = node.submit(transfer(4, 5));
      decided.join();
      CompletableFuture<ActionRecord> related = node.submit(transfer(0, 6));
      assertThat(first).isNotDone();
      release.complete(null);

      assertThat(Stream.of(first, unrelated, related).map(UncachedInstancesTest::balance))
          .containsExactly("99.00", "99.00", "98.00");
      assertSound(node);
    }
  }

  @Test
  void aRowThatAnotherNodeChangedIsNotTakenFromAStaleSnapshot() {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings.withCachedAggregates(1));
        DocketAssembly other = DocketAssembly.start(settings)) {
      other.call(transfer(0, 1));

      assertThat(balance(node.submit(transfer(0, 1)))).isEqualTo("98.00");
      assertSound(node);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSnapshotThatOnlyTheIndexsTailFollowsIsNotCurrent(DatabaseVendor vendor) {
    DocketSettings settings = settings(vendor);
    try (DocketAssembly node = open(settings)) {
      IntStream.range(0, 10).forEach(n -> node.call(transfer(0, 1)));
    }
    for (String balance : List.of("87.00", "84.00")) {
      try (DocketAssembly node = DocketAssembly.start(settings)) {
        IntStream.range(0, 2).forEach(n -> node.call(transfer(0, 1)));

        assertThat(balance(node.submit(transfer(0, 1)))).isEqualTo(balance);
        assertSound(node);
      }
    }
  }

  @Test
  void anIndexThatIsFilledAgainBesideAnIdleWriterStaysWhole() throws SQLException {
    DocketSettings settings = settings(DatabaseVendor.POSTGRESQL);
    try (DocketAssembly node = open(settings)) {
      IntStream.range(0, 3).forEach(n -> node.call(transfer(0, 1)));
      try (Database database = Database.openWithoutMigrating(settings.location());
          Connection connection = database.dedicated(List.of())) {
        database.sql(connection).execute("drop table docket_stream");
        connection.commit();
      }
      Database.open(settings.location()).close();

      IntStream.range(0, 3).forEach(n -> node.call(transfer(0, 1)));

      assertSound(node);
    }
  }

  /** The clock stands still, so the writer is never idle. */
  private DocketSettings settings(DatabaseVendor vendor) {
    return DocketSettings.of(TestDatabases.reopenable(vendor, folder))
        .withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
        .with(new WriteBehind.Threshold(Integer.MAX_VALUE))
        .withConnections(wire);
  }

  static DocketAssembly open(DocketSettings settings) {
    DocketAssembly node = DocketAssembly.start(settings);
    node.deployFile(SamplePrograms.ledger());
    for (int n = 0; n < ACCOUNTS; n++) {
      node.call(
          new ExecuteActions(
              TELLER,
              ActionRequest.of(
                  List.of(
                      ActionCommand.of("crm.customer.create", "c" + n, Map.of("name", "C")),
                      ActionCommand.of(
                          "bank.account.create",
                          "a" + n,
                          Map.of("number", "" + n, "owner", "c" + n)),
                      ActionCommand.of(
                          "bank.account.funds.deposit", "a" + n, Map.of("amount", 100))))));
    }
    return node;
  }

  static ExecuteActions transfer(int from, int to) {
    return new ExecuteActions(
        TELLER,
        ActionRequest.of(
            ActionCommand.of(
                "bank.account.funds.transfer",
                "a" + from % ACCOUNTS,
                Map.of("to", "a" + to % ACCOUNTS, "amount", 1))));
  }

  static String balance(CompletableFuture<ActionRecord> answer) {
    return answer.join().results().get(0).output().text("balance");
  }

  static void assertSound(DocketAssembly node) {
    assertThat(node.call(VerifyLog.by(NotesNode.ADMIN)).findings()).isEmpty();
  }
}
