package dev.docket.cli;

import dev.docket.identity.Actor;
import dev.docket.json.Json;
import dev.docket.server.NotesServer;
import dev.docket.server.Server;
import dev.docket.testing.Shared;
import dev.docket.token.SharedKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A fresh tenant on one shared server, with helpers that run commands against it. */
final class Club {
  private static final Path DATA = NotesServer.temporaryFolder();
  private static final Server SERVER =
      Server.startIsolated(
          Map.of(
              "docket.data",
              DATA.toString(),
              "docket.blueprint",
              Shared.root().resolve("ops/src/test/resources/dev/docket/cli/club.yaml").toString(),
              "server.port",
              "0"));

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  SERVER.close();
                  FileSystemUtils.deleteRecursively(DATA.toFile());
                }));
  }

  private final String tenant = UUID.randomUUID().toString();

  Run run(Object... arguments) {
    return runAs("clerk", arguments);
  }

  Run runAs(String role, Object... arguments) {
    return runBy("cleo", role, arguments);
  }

  Run runBy(String actor, String role, Object... arguments) {
    return Run.in(
        Map.of("DOCKET_URL", SERVER.url(), "DOCKET_TOKEN", token(actor, role)), arguments);
  }

  Client client() {
    return new Client(SERVER.url(), token("cleo", "clerk"));
  }

  Relay relay(ToIntFunction<Relay.Request> status) {
    return new Relay(SERVER.url(), status);
  }

  private String token(String actor, String role) {
    return SharedKey.inFolder(DATA)
        .sign(Actor.of(actor, tenant, role), Instant.now().plusSeconds(600));
  }

  JsonNode members() {
    return Json.parse(run("query", "member", "--json", "--limit", 1000).out()).path("rows");
  }
}
