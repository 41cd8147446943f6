package dev.docket.internal.cli.tenant;

import picocli.CommandLine.Command;

@Command(
    name = "tenant",
    description = "Works with tenants and the logs that hold them.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ListTenantsCommand.class, MoveTenantCommand.class, RemoveTenantCommand.class},
    footer = {"%nExample:", "  docket tenant list --url http://127.0.0.1:8080"})
public final class TenantCommand {
  private TenantCommand() {}
}
