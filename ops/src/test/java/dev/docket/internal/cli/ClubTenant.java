package dev.docket.internal.cli;

import dev.docket.identity.Actor;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.testing.Shared;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A fresh tenant on one shared server, with helpers that run commands against it. */
public final class ClubTenant {
  private static final Path DATA = NotesServer.temporaryFolder();
  private static final Server SERVER =
      Server.startIsolated(
          Map.of(
              "docket.data",
              DATA.toString(),
              "docket.blueprint",
              Shared.root()
                  .resolve("ops/src/test/resources/dev/docket/internal/cli/club.yaml")
                  .toString(),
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

  public CommandResult run(Object... arguments) {
    return runAs("clerk", arguments);
  }

  public CommandResult runAs(String role, Object... arguments) {
    return runBy("cleo", role, arguments);
  }

  public CommandResult runBy(String actor, String role, Object... arguments) {
    return CommandResult.in(
        Map.of("DOCKET_URL", SERVER.url(), "DOCKET_TOKEN", token(actor, role)), arguments);
  }

  public ServerClient client() {
    return client("cleo", "clerk");
  }

  public ServerClient client(String actor, String role) {
    return new ServerClient(SERVER.url(), token(actor, role));
  }

  public FailingProxy relay(ToIntFunction<FailingProxy.Request> status) {
    return new FailingProxy(SERVER.url(), status);
  }

  private String token(String actor, String role) {
    return SharedKey.inFolder(DATA)
        .sign(Actor.of(actor, tenant, role.split(",")), Instant.now().plusSeconds(600));
  }

  public JsonNode members() {
    return Json.parse(run("query", "member", "--json", "--limit", 1000).out()).path("rows");
  }
}
