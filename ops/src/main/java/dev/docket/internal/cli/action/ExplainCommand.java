package dev.docket.internal.cli.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import java.net.URLEncoder;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Shows why a record came out as it did. An auditor also sees the stored values.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket explain 01a2cdd7-5329-74a3-ad3c-04c8298a42b9",
      "  docket explain \"$record\" --json"
    })
public final class ExplainCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(paramLabel = "RECORD", description = "A record's id, as 'docket act' prints it.")
  private String record;

  @Option(names = "--json", description = "Prints the server's answer as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    String path =
        "/actions/records/" + URLEncoder.encode(record, UTF_8).replace("+", "%20") + "/explain";
    ServerClient.Reply reply = server.client().send("GET", path, null);
    if (json) {
      terminal.json(reply.body());
    } else {
      new RecordPrinter(terminal).explanation(reply.orElseThrow());
    }
    return ExitStatus.of(reply.ok());
  }
}
