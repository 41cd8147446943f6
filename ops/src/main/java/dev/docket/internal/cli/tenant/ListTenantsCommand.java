package dev.docket.internal.cli.tenant;

import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import dev.docket.maintenance.ListTenants;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists every tenant with its log.")
final class ListTenantsCommand implements Runnable {

  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Option(names = "--json", description = "Prints the list as JSON.")
  private boolean json;

  @Override
  public void run() {
    ListTenants.Answer answer = server.client().get("/admin/tenants", ListTenants.Answer.class);
    if (json) {
      terminal.json(answer);
    } else if (answer.tenants().isEmpty()) {
      terminal.note("There are no tenants yet.");
    } else {
      var table = new TextTable().add("tenant", "log");
      answer.tenants().forEach(entry -> table.add(entry.tenant(), entry.log()));
      table.print(terminal, "");
    }
  }
}
