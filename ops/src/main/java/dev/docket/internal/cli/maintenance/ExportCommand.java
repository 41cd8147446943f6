package dev.docket.internal.cli.maintenance;

import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.proof.Verification;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Writes the log and its evidence to a file, and verifies that file.",
    footer = {
      "%nExamples:",
      "  docket export log.ndjson --data data",
      "  docket export log.ndjson --url http://127.0.0.1:8080",
      "  docket export acme.ndjson --tenant acme --url http://127.0.0.1:8080"
    })
public final class ExportCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private LogOptions log;
  @Mixin private PluginOptions plugins;

  @Parameters(paramLabel = "FILE", description = "The file to write, for its owner alone.")
  private Path file;

  @Option(names = "--force", description = "Replaces the file if it exists.")
  private boolean force;

  @Option(
      names = "--tenant",
      paramLabel = "TENANT",
      description = "Writes only this tenant, as a log of its own.")
  private @Nullable String tenant;

  @Override
  public void run() {
    boolean remote = log.isRemote(plugins);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new CommandFailure(file + ": is not a regular file");
    }
    if (!force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new CommandFailure(file + ": exists. Choose another name, or give --force.");
    }
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new CommandFailure(file + ": its folder does not exist");
    }
    try {
      Path draft = Files.createTempFile(folder, "docket-export-", ".partial");
      draft.toFile().deleteOnExit();
      try {
        write(draft, remote);
        publish(draft);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException | UncheckedIOException failure) {
      throw new CommandFailure(file + ": was not written (" + failure + ")", failure);
    }
  }

  private void write(Path draft, boolean remote) throws IOException {
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        ProgressBar bar = terminal.progress("Exporting")) {
      OutputStream out = new ExportProgressStream(Channels.newOutputStream(channel), bar);
      if (remote) {
        String path = tenant == null ? "" : "/tenant?name=" + ServerClient.encode(tenant);
        try (InputStream in = log.client().download("/admin/export" + path)) {
          in.transferTo(out);
        }
      } else if (tenant == null) {
        log.offline(plugins).export(out);
      } else {
        log.offline(plugins).exportTenant(tenant, out);
      }
      channel.force(true);
    }
  }

  /**
   * Verifies the file before it gets its name, so that a broken export is never taken for a backup.
   */
  private void publish(Path draft) throws IOException {
    Verification written = new ExportFile(draft, terminal).verify(null);
    if (!written.ok()) {
      log.suggestPlugins(written);
      throw new CommandFailure(
          "%s: was not written, since the export does not verify: %s"
              .formatted(file, written.findings().get(0).describe()));
    }
    if (force) {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.move(draft, file);
    }
    terminal.lines(
        "Exported %,d events to %s. %s"
            .formatted(written.events(), Terminal.escape(file.toString()), LastLinks.of(written)));
  }
}
