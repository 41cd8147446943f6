package dev.docket.internal.store;

import static dev.docket.internal.store.NotesNode.ADMIN;
import static dev.docket.internal.store.NotesNode.PROGRAM;
import static dev.docket.internal.store.NotesNode.create;
import static dev.docket.internal.store.NotesNode.titles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.Status;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.support.Threads;
import dev.docket.jdbc.Location;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jooq.DSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Nodes that share a PostgreSQL, and what they do when one of them, or the server, falls silent.
 */
@Timeout(180)
class SeveralNodesTest {

  /** Each of these has to sit out the limit, so they all begin at once. */
  private static final Map<Freeze, Future<?>> FREEZES = new EnumMap<>(Freeze.class);

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Threads.named("node"));

  enum Freeze {
    BETWEEN_STATEMENTS,
    SENDING_A_BATCH,
    READING_A_RESULT,
    REBUILDING
  }

  @BeforeAll
  static void freezeNodes() {
    for (Freeze freeze : Freeze.values()) {
      String url = TestDatabases.postgresUrl();
      FREEZES.put(
          freeze,
          THREADS.submit(
              () ->
                  freeze == Freeze.REBUILDING
                      ? outliveARebuilder(url)
                      : outliveAWriter(url, freeze)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void theOthersGoOnWithoutANodeThatFreezesWithALock(Freeze freeze) throws Exception {
    assertThat(FREEZES.get(freeze).get()).isEqualTo(List.of("after"));
  }

  /** The write would be refused if it had to wait for much longer than the stated time. */
  private static List<String> outliveAWriter(String url, Freeze freeze) throws Exception {
    try (DocketAssembly other = start(url);
        var relay = new TcpRelay(url);
        Database frozen = Database.open(Location.url(relay.url()))) {
      DSLContext sql = new WriterSession(frozen).sql();
      LogHead.lock(sql);
      if (freeze == Freeze.SENDING_A_BATCH) {
        relay.stallAfter(20_000, Long.MAX_VALUE);
        THREADS.submit(
            () ->
                JdbcStatements.batch(
                    sql,
                    "delete from docket_snapshot where stream = ?",
                    Collections.nCopies(100, "x".repeat(1_000)),
                    (delete, name) -> delete.setString(1, name)));
      } else if (freeze == Freeze.READING_A_RESULT) {
        relay.stallAfter(Long.MAX_VALUE, 20_000);
        THREADS.submit(() -> sql.fetch("select repeat('x', 1000000) from generate_series(1, 100)"));
      }
      create(other, "after");
      relay.close();
      return titles(other);
    }
  }

  /**
   * The node thaws just as it is about to put its tables in force, which the other has dropped by
   * then.
   */
  private static List<String> outliveARebuilder(String url) throws Exception {
    try (DocketAssembly other = start(url);
        DocketAssembly frozen = start(url)) {
      var program = frozen.engine().store().read(ReadSnapshot::program);
      assertThatThrownBy(
              () ->
                  frozen
                      .engine()
                      .rebuilder()
                      .exclusively(
                          Duration.ZERO,
                          lock -> {
                            var refill =
                                frozen
                                    .engine()
                                    .rebuilder()
                                    .fill(
                                        lock,
                                        frozen.engine().live().models(),
                                        program,
                                        ProgressListener.NONE);
                            other
                                .engine()
                                .rebuilder()
                                .rebuild(other.engine().live().models(), ProgressListener.NONE);
                            refill.requireLock();
                            return refill;
                          }))
          .hasMessageContaining("has changed nothing");
      create(frozen, "after");
      return titles(other);
    }
  }

  @Test
  void aWriterGivesUpOnAServerThatVanishesAndConnectsAgain() throws Exception {
    String url = TestDatabases.postgresUrl();
    try (Connection byDefault = DataSources.of(Location.url(url)).getConnection()) {
      assertThat(byDefault.getNetworkTimeout()).isEqualTo(30_000);
    }
    try (var relay = new TcpRelay(url);
        DocketAssembly node = start(relay.url() + "&socketTimeout=3")) {
      relay.stallAfter(0, 0);
      assertThat(create(node, "after").status()).isEqualTo(Status.COMMITTED);
    }
  }

  @Test
  void nodesThatStartTogetherMigrateAndDeployOnceAndThenFollowEachOthersDeployments()
      throws Exception {
    String url = TestDatabases.postgresUrl();
    List<DocketAssembly> nodes = new ArrayList<>();
    try {
      for (Future<DocketAssembly> node :
          THREADS.invokeAll(Collections.<Callable<DocketAssembly>>nCopies(3, () -> start(url)))) {
        nodes.add(node.get());
      }
      assertThat(count(nodes.get(0), "docket_migration where version = '1'")).isOne();
      assertThat(count(nodes.get(0), "docket_block where types = 'deployment.journal'")).isOne();

      create(nodes.get(1), "first");
      assertThat(titles(nodes.get(2))).containsExactly("first");
      nodes
          .get(0)
          .call(
              ApplyDeployment.of(
                  ADMIN, PROGRAM.replace("type: string", "type: string, unique: true"), "unique"));
      assertThat(create(nodes.get(1), "first").error().code()).isEqualTo("UNIQUE_VIOLATION");
      create(nodes.get(1), "second");
      assertThat(titles(nodes.get(2))).containsExactlyInAnyOrder("first", "second");
      assertThat(nodes)
          .allSatisfy(
              node -> assertThat(node.call(new GetDeployment(ADMIN)).generation()).isEqualTo(2));
    } finally {
      nodes.forEach(DocketAssembly::close);
    }
  }

  private static DocketAssembly start(String url) {
    return NotesNode.start(Location.url(url));
  }

  private static int count(DocketAssembly node, String rows) {
    return node.engine()
        .store()
        .read(snapshot -> snapshot.sql().fetch("select 1 from " + rows).size());
  }
}
