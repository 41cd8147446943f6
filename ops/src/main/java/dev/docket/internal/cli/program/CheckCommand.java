package dev.docket.internal.cli.program;

import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.InstalledAdapters;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Links a program and prints every fault and warning. It needs no database.",
    footer = {
      "%nExamples:",
      "  docket check program.yaml",
      "  docket check programs/ --url http://127.0.0.1:8080   against that server's adapters"
    })
public final class CheckCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private PluginOptions plugins;
  @Mixin private ServerOptions server;

  @Parameters(paramLabel = "PATH", description = "A program's file or folder.")
  private Path path;

  @Option(names = "--json", description = "Prints {ok, revision, diagnostics, warnings} as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    plugins.refuseWith(server);
    Installed installed =
        server.given()
            ? server.client().get("/adapters", Installed.class)
            : InstalledAdapters.with(plugins.load());
    LinkResult linking = new Linker(installed).link(ProgramSource.read(path));
    if (linking instanceof LinkResult.Refused refused) {
      return report(terminal, refused, json);
    }
    String revision = linking.orElseThrow().revision();
    if (json) {
      terminal.json(
          Json.object()
              .put("ok", true)
              .put("revision", revision)
              .set("diagnostics", Json.array())
              .set("warnings", Json.tree(linking.warnings())));
    } else {
      warn(terminal, linking);
      terminal.line(path + ": no faults, revision " + revision);
    }
    return ExitStatus.OK;
  }

  static void warn(Terminal terminal, LinkResult linking) {
    linking.warnings().forEach(warning -> terminal.lines(warning.renderAsWarning()));
  }

  /** Prints a program's faults, and returns the exit status. */
  public static int report(Terminal terminal, LinkResult.Refused refused, boolean json) {
    int count = refused.faults().size();
    if (json) {
      terminal.json(Json.object().put("ok", false).set("diagnostics", Json.tree(refused.faults())));
    } else {
      terminal.lines(refused.render());
      terminal.line(count + (count == 1 ? " fault" : " faults"));
    }
    return ExitStatus.FINDING;
  }
}
