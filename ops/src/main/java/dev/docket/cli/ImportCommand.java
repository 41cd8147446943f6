package dev.docket.cli;

import dev.docket.proof.Verification;
import dev.docket.runtime.Offline;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Restores an export into an empty store, whole or not at all.",
    footer = {
      "%nExamples:",
      "  docket import log.ndjson --data restored",
      "  docket import log.ndjson --db 'jdbc:postgresql://127.0.0.1/docket?user=docket'"
    })
final class ImportCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private StoreOptions store;

  @Parameters(paramLabel = "FILE", description = "What 'docket export' wrote.")
  private Path file;

  @Override
  public void run() {
    var target = new Offline(store.settings().location());
    Verification imported = new ExportFile(file, terminal).importInto(target);
    try (ProgressBar bar = terminal.progress("Filling projections")) {
      target.fill(bar);
    }
    terminal.line(
        "Imported %,d events. The last link is %s."
            .formatted(imported.position(), imported.link()));
  }
}
