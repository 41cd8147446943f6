package dev.docket.internal.cli.maintenance;

import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.log.proof.SeveralLogs;
import dev.docket.proof.Verification;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Restores an export into an empty store, whole or not at all.",
    footer = {
      "%nExamples:",
      "  docket import log.ndjson --data restored",
      "  docket import log.ndjson --db 'jdbc:postgresql://127.0.0.1/docket?user=docket'"
    })
public final class ImportCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;
  @Mixin private PluginOptions plugins;

  @Parameters(paramLabel = "FILE", description = "What 'docket export' wrote.")
  private Path file;

  @Option(
      names = "--log",
      paramLabel = "NAME",
      description = "Restores only this one of several logs, into its own database.")
  private @Nullable String only;

  @Override
  public void run() {
    OfflineMaintenance target = store.offline(plugins, only);
    var export = new ExportFile(file, terminal);
    Verification found = export.verifyForImport();
    Set<String> logs = target.toImport(found);
    export.importInto(target, logs);
    try (ProgressBar bar = terminal.progress("Filling projections")) {
      target.fill(logs, bar);
    }
    Verification imported =
        only == null ? found : SeveralLogs.split(found).getOrDefault(only, found);
    terminal.lines("Imported %,d events. %s".formatted(imported.events(), LastLinks.of(imported)));
    terminal.note(
        "If any subject was erased after this export was made, run 'docket erasures apply' before you start a server.");
  }
}
