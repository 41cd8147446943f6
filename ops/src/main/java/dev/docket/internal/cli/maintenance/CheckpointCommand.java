package dev.docket.internal.cli.maintenance;

import dev.docket.internal.cli.io.Terminal;
import dev.docket.runtime.CheckpointKey;
import java.time.Clock;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "checkpoint",
    description = "Prints the log's head, signed, for an auditor to keep.",
    footer = {"%nExample:", "  docket checkpoint --url http://127.0.0.1:8080 > march.json"})
public final class CheckpointCommand implements Runnable {
  @Mixin private Terminal terminal;
  @Mixin private LogOptions log;

  @Override
  public void run() {
    String keyFile = terminal.variable("DOCKET_CHECKPOINT_KEY");
    terminal.json(
        log.isRemote()
            ? log.client().post("/admin/checkpoint", Map.of())
            : log.offline().checkpoint(CheckpointKey.of(log.data(), keyFile), Clock.systemUTC()));
  }
}
