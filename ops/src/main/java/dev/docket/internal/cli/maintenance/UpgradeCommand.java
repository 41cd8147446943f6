package dev.docket.internal.cli.maintenance;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.maintenance.RaiseFormat;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "upgrade",
    description =
        "Ends a rolling upgrade: puts the logs in the new release's format, which older releases cannot open.",
    footer = {"%nExample:", "  docket upgrade --url http://127.0.0.1:8080"})
public final class UpgradeCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private LogOptions log;
  @Mixin private PluginOptions plugins;

  @Override
  public void run() {
    RaiseFormat.Result result =
        log.isRemote(plugins)
            ? log.client().post("/admin/upgrade", Map.of(), RaiseFormat.Result.class)
            : raiseHere();
    terminal.line(
        result.raised().isEmpty()
            ? "Format %d is in force.".formatted(result.format())
            : "Raised to format %d: %s."
                .formatted(result.format(), String.join(", ", result.raised())));
  }

  private RaiseFormat.Result raiseHere() {
    try (DocketAssembly docket = log.open(plugins)) {
      return docket.call(new RaiseFormat(StoreOptions.LOCAL_ADMIN));
    }
  }
}
