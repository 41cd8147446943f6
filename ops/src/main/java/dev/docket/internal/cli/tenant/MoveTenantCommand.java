package dev.docket.internal.cli.tenant;

import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "move",
    description = "Moves a tenant to another log while it runs, and waits until it has arrived.",
    footer = {"%nExample:", "  docket tenant move acme --to east --url http://127.0.0.1:8080"})
final class MoveTenantCommand implements Runnable {

  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(paramLabel = "TENANT", description = "One that has no log yet is placed on this one.")
  private String tenant;

  @Option(
      names = "--to",
      paramLabel = "LOG",
      required = true,
      description = "The log's name. Naming the tenant's present log cancels a move away from it.")
  private String log;

  @Override
  public void run() {
    try (ProgressBar bar = terminal.progress("Moving")) {
      server.client().runJob("move", Map.of("tenant", tenant, "to", log), bar);
    }
    terminal.line("The tenant " + tenant + " is on " + log + ".");
  }
}
