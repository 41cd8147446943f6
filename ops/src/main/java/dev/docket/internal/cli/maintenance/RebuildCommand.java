package dev.docket.internal.cli.maintenance;

import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "rebuild",
    description = "Fills projections again from the log. A server goes on serving meanwhile.",
    footer = {
      "%nExamples:",
      "  docket rebuild --data data",
      "  docket rebuild instances --url http://127.0.0.1:8080"
    })
public final class RebuildCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private LogOptions log;

  @Parameters(paramLabel = "PROJECTION", description = "Those to rebuild. Default: all.")
  private List<String> projections = new ArrayList<>();

  @Override
  public void run() {
    try (ProgressBar bar = terminal.progress("Rebuilding")) {
      if (log.isRemote()) {
        log.runJob("rebuild", Map.of("projections", projections), bar);
      } else {
        log.offline().rebuild(projections, bar);
      }
    }
    String rebuilt = projections.isEmpty() ? "every projection" : String.join(", ", projections);
    terminal.line("Rebuilt " + rebuilt + ".");
  }
}
