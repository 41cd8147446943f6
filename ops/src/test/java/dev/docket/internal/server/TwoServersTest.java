package dev.docket.internal.server;

import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.bench.LocalPostgres;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.token.SharedKey;
import dev.docket.maintenance.ListNodes;
import dev.docket.testing.Shared;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two servers on one PostgreSQL, with no setting about each other. */
@Timeout(120)
class TwoServersTest {
  @TempDir Path data;

  @Test
  void oneWritesForBothThroughItsHttpPortAndHandsOverWhenItStops() {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to share it between servers");
    try (var postgres = new LocalPostgres()) {
      serveTwice(postgres);
    }
  }

  private void serveTwice(LocalPostgres postgres) {
    Map<String, String> settings =
        Map.of(
            "docket.db", postgres.newDatabase(),
            "docket.data", data.toString(),
            "docket.blueprint", NotesServer.PROGRAM.toString(),
            "docket.http.base-path", "/api",
            "server.port", "0");
    Server first = Server.startIsolated(settings);
    try (first;
        Server second = Server.startIsolated(settings)) {
      String token =
          SharedKey.inFolder(data)
              .sign(Actor.of("wren", "t", "writer", Roles.ADMIN), Instant.now().plusSeconds(600));
      var client = new ServerClient(second.url(), token);
      await(() -> second.docket().logs().main().role() == WriterRole.STANDBY);

      client.post("/entities/desk.note?id=a", Json.object().put("title", "Forwarded"));

      assertThat(second.docket().meters().registry().get("docket.forwarded").counters())
          .anyMatch(counter -> counter.count() == 1);
      assertThat(client.get("/admin/nodes", ListNodes.Answer.class).nodes())
          .extracting(ListNodes.Entry::address, ListNodes.Entry::writer, ListNodes.Entry::self)
          .containsExactlyInAnyOrder(
              tuple(first.url(), true, false), tuple(second.url(), false, true));
      assertThatThrownBy(() -> client.get("/peers/" + UUID.randomUUID()))
          .hasMessageContaining("no such node");

      first.close();
      client.post("/entities/desk.note?id=b", Json.object().put("title", "Its own"));

      await(() -> second.docket().logs().main().role() == WriterRole.HOLDER);
      assertThat(client.get("/entities/desk.note/projections/list").get("rows")).hasSize(2);
    }
  }
}
