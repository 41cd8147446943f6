package dev.docket.internal.server;

import dev.docket.identity.Actor;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.token.SharedKey;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** One server with a small program, shared by every test of the run. Tests keep apart by tenant. */
public final class NotesServer {
  public static final Path PROGRAM =
      Shared.root().resolve("ops/src/test/resources/dev/docket/internal/server/notes.yaml");
  public static final String SECRET = "the till's secret";
  public static final Path DATA = temporaryFolder();
  private static final Server SERVER =
      Server.startIsolated(
          Map.of(
              "docket.data",
              DATA.toString(),
              "docket.blueprint",
              PROGRAM.toString(),
              "docket.targets.till.secret",
              SECRET,
              "server.port",
              "0"));
  public static final String URL = SERVER.url();

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  SERVER.close();
                  FileSystemUtils.deleteRecursively(DATA.toFile());
                }));
  }

  private NotesServer() {}

  /** A writer's token, in a tenant of its own. */
  public static String newToken() {
    return SharedKey.inFolder(DATA)
        .sign(
            Actor.of("wren", UUID.randomUUID().toString(), "writer"),
            Instant.now().plusSeconds(600));
  }

  public static ServerClient newClient() {
    return new ServerClient(URL, newToken());
  }

  public static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("docket-test-");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
