package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Docket behind a real PgBouncer. */
@Timeout(120)
class PoolerTest {
  private static final Path PGBOUNCER = Path.of("/usr/sbin/pgbouncer");

  @TempDir Path folder;
  private Process pooler;

  @AfterEach
  void stop() throws InterruptedException {
    if (pooler != null) {
      pooler.destroyForcibly().waitFor();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "transaction, 0, 1",
    "transaction, 0, 3",
    "transaction, 1, 2",
    "transaction, 1, 3",
    "statement, 0, 1"
  })
  void aPoolerThatSharesSessionsIsRefusedBeforeAnythingIsWritten(
      String mode, int roundRobin, int sessions) throws Exception {
    String direct = TestDatabases.postgresUrl();
    String url = startPooler(direct, mode, roundRobin);
    List<Connection> busy = new ArrayList<>();
    while (sessions > 1 && busy.size() < sessions) {
      Connection connection = DriverManager.getConnection(url);
      connection.setAutoCommit(false);
      connection.createStatement().execute("select 1");
      busy.add(connection);
    }
    for (Connection connection : busy) {
      connection.commit();
      connection.close();
    }

    assertThatThrownBy(() -> DocketAssembly.start(DocketSettings.of(Location.url(url))))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("pool_mode = session");
    try (Connection connection = DriverManager.getConnection(direct)) {
      assertThat(connection.getMetaData().getTables(null, null, "docket%", null).next()).isFalse();
    }
  }

  @Test
  void sessionModeWorks() throws Exception {
    Location location = Location.url(startPooler(TestDatabases.postgresUrl(), "session", 0));
    try (DocketAssembly node = NotesNode.start(location)) {
      NotesNode.create(node, "pooled");
      assertThat(NotesNode.titles(node)).containsExactly("pooled");
    }
    assertThat(new OfflineMaintenance(location).verify(null, ProgressListener.NONE).ok()).isTrue();
  }

  /** Returns the URL of the same database through it. */
  private String startPooler(String direct, String mode, int roundRobin) throws IOException {
    Shared.require(Files.isExecutable(PGBOUNCER), "install pgbouncer to test behind a pooler");
    URI server = URI.create(direct.substring("jdbc:".length()));
    int port;
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
            [databases]
            * = host=%s port=%s %s
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %s
            unix_socket_dir =
            auth_type = any
            pool_mode = %s
            server_round_robin = %s
            %s
            """
                .formatted(
                    server.getHost(),
                    server.getPort(),
                    server.getQuery().replace('&', ' '),
                    port,
                    mode,
                    roundRobin,
                    // It refuses to run as root.
                    "root".equals(System.getProperty("user.name")) ? "user = postgres" : ""));
    pooler =
        new ProcessBuilder(PGBOUNCER.toString(), settings.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(pooler.inputReader().lines().anyMatch(line -> line.contains("process up"))).isTrue();
    return "jdbc:postgresql://127.0.0.1:" + port + server.getPath() + "?" + server.getQuery();
  }
}
