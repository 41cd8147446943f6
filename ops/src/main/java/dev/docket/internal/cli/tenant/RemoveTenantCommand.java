package dev.docket.internal.cli.tenant;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import java.io.Console;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description = "Removes a tenant for good, with its history, documents and files.",
    footer = {"%nExample:", "  docket tenant remove acme --yes --url http://127.0.0.1:8080"})
final class RemoveTenantCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(paramLabel = "TENANT", description = "Its name can never be used again.")
  private String tenant;

  @Option(names = "--yes", description = "Does not ask for confirmation.")
  private boolean yes;

  @Override
  public void run() {
    ServerClient client = server.client();
    if (!yes) {
      confirm();
    }
    try (ProgressBar bar = terminal.progress("Removing")) {
      client.runJob("remove", Map.of("tenant", tenant), bar);
    }
    terminal.line("Removed the tenant " + tenant + ".");
  }

  private void confirm() {
    Console console = terminal.outputIsTerminal() ? System.console() : null;
    if (console == null) {
      throw terminal.usageError("A removal cannot be undone. Give --yes to go ahead.");
    }
    if (!tenant.equals(
        console.readLine("A removal cannot be undone. Type the tenant's name to go ahead: "))) {
      throw new CommandFailure("That is another name. Nothing was removed.");
    }
  }
}
