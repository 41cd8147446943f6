package dev.docket.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.file.FetchFile;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.server.Server;
import dev.docket.port.EffectAdapter;
import dev.docket.port.EvidenceStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** An evidence store and an effect adapter from a jar, through a server and a backup. */
class PluginStoreTest {
  private static final String PROGRAM =
      """
      blueprint: papers
      roles: [clerk]
      modules:
        a:
          entities:
            paper:
              facets:
                identity:
                  fields:
                    scan: {type: file, personal: true}
                    copy: {type: file, personal: true}
                  actions:
                    create:
                      roles: [clerk]
                      effects:
                        shout:
                          adapter: upper@1
                          payload: {file: self.scan}
                          onSuccess: {action: keep, id: self.id, payload: {file: result.file}}
                    keep: {roles: ["docket:system"], input: {file: {type: file}}, set: {copy: input.file}}
                    erase: {roles: [clerk]}
              projections:
                list: {roles: [clerk], fields: [scan, copy]}
      """;
  private static final String SOURCE =
      """
      package acme;

      import dev.docket.port.*;
      import java.io.*;
      import java.nio.file.*;
      import java.util.*;
      import tools.jackson.databind.node.JsonNodeFactory;

      public class Acme {
        public static class Upper implements EffectAdapter {
          public String name() { return "upper@1"; }

          public Outcome deliver(Delivery delivery) throws IOException {
            try (var in = delivery.files().find(delivery.payload().get("file")).get().open()) {
              byte[] upper = new String(in.readAllBytes()).toUpperCase(Locale.ROOT).getBytes();
              String file = delivery.files().store("b", "text/plain", new ByteArrayInputStream(upper));
              return new Outcome.Delivered(JsonNodeFactory.instance.objectNode().put("file", file));
            }
          }
        }

        public static class Store implements EvidenceStore {
          final Path folder = Path.of("FOLDER");

          public long maxBytes() { return 1 << 20; }

          public void put(String tenant, String sha256, byte[] content) {
            try {
              Files.write(Files.createDirectories(folder).resolve(sha256), content);
            } catch (IOException failure) { throw new UncheckedIOException(failure); }
          }

          public Optional<byte[]> get(String tenant, String sha256) {
            try {
              return Optional.of(Files.readAllBytes(folder.resolve(sha256)));
            } catch (IOException missing) { return Optional.empty(); }
          }

          public void deleteAll(String tenant, Set<String> sha256s) {
            sha256s.forEach(sha256 -> folder.resolve(sha256).toFile().delete());
          }

          public Capabilities capabilities() { return new Capabilities("evidence", "folder@1", Map.of()); }
        }
      }
      """;
  private static final Actor CY = Actor.of("cy", "t", "clerk");
  private static final String TWO_PARTS = "abcdefghij".repeat(30_000);

  @TempDir static Path folder;
  private static Path plugins;
  private static Path held;

  @BeforeAll
  static void build() throws IOException {
    held = folder.resolve("held");
    plugins = Files.createDirectory(folder.resolve("plugins"));
    PluginJars.build(
        Files.writeString(
            folder.resolve("Acme.java"),
            SOURCE.replace("FOLDER", held.toString().replace('\\', '/'))),
        Map.of(
            EffectAdapter.class.getName(), "acme.Acme$Upper",
            EvidenceStore.class.getName(), "acme.Acme$Store"),
        plugins.resolve("acme.jar"));
    Files.writeString(folder.resolve("papers.yaml"), PROGRAM);
  }

  @Test
  void itsFilesAreVerifiedExportedImportedAndErased() throws IOException {
    Path data = folder.resolve("data");
    Path restored = folder.resolve("restored");
    Path export = folder.resolve("log.ndjson");
    try (Server server = serve(data)) {
      server.docket().stopDelivery();
      var content = new ByteArrayInputStream(TWO_PARTS.getBytes(UTF_8));
      String handle = server.docket().call(new UploadFile(CY, "a", "text/plain", content)).file();
      send(server, "create", Map.of("scan", handle));
      server.docket().deliverDue();
    }
    assertThat(heldFiles()).hasSize(2);

    for (CommandResult without :
        List.of(
            CommandResult.of("verify", "--data", data),
            CommandResult.of("export", export, "--data", data))) {
      assertThat(without.status()).isNotZero();
      assertThat(without.err()).contains("give its --plugins");
    }
    assertThat(export).doesNotExist();
    assertSucceeds("verify", "--data", data, "--plugins", plugins);
    assertSucceeds("export", export, "--data", data, "--plugins", plugins);

    FileSystemUtils.deleteRecursively(held);
    assertSucceeds("import", export, "--data", restored, "--plugins", plugins);
    try (Server server = serve(restored);
        InputStream copy =
            server.docket().call(new FetchFile(CY, "a.paper", "list", "p", "copy")).open()) {
      assertThat(copy).hasContent("ABCDEFGHIJ".repeat(30_000));
      send(server, "erase", Map.of());
    }
    assertThat(heldFiles()).isEmpty();
  }

  private static Server serve(Path data) {
    return Server.startIsolated(
        Map.of(
            "server.port", "0",
            "docket.data", data.toString(),
            "docket.plugins", plugins.toString(),
            "docket.blueprint", folder.resolve("papers.yaml").toString()));
  }

  private static void send(Server server, String action, Map<String, ?> payload) {
    var command = ActionCommand.of("a.paper." + action, "p", payload);
    assertThat(server.docket().call(new ExecuteActions(CY, ActionRequest.of(command))).error())
        .isNull();
  }

  private static void assertSucceeds(Object... arguments) {
    CommandResult result = CommandResult.of(arguments);
    assertThat(result.status()).as(result.toString()).isZero();
  }

  private static List<Path> heldFiles() throws IOException {
    try (Stream<Path> files = Files.list(held)) {
      return files.toList();
    }
  }
}
