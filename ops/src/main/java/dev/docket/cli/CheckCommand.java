package dev.docket.cli;

import dev.docket.json.Json;
import dev.docket.link.Installed;
import dev.docket.link.Linker;
import dev.docket.link.Linking;
import dev.docket.source.ProgramSource;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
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
final class CheckCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(paramLabel = "PATH", description = "A program's file or folder.")
  private Path path;

  @Option(names = "--json", description = "Prints {ok, revision, diagnostics, warnings} as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Installed installed =
        server.given()
            ? Json.MAPPER.treeToValue(server.client().get("/adapters"), Installed.class)
            : Installed.BUILT_IN;
    Linking linking = new Linker(installed).link(ProgramSource.read(path));
    if (linking instanceof Linking.Refused refused) {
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
    return ExitCode.OK;
  }

  static void warn(Terminal terminal, Linking linking) {
    linking.warnings().forEach(warning -> terminal.lines(warning.renderAsWarning()));
  }

  /** Prints a program's faults, and returns the exit status. */
  static int report(Terminal terminal, Linking.Refused refused, boolean json) {
    int count = refused.faults().size();
    if (json) {
      terminal.json(Json.object().put("ok", false).set("diagnostics", Json.tree(refused.faults())));
    } else {
      terminal.lines(refused.render());
      terminal.line(count + (count == 1 ? " fault" : " faults"));
    }
    return Main.FINDING;
  }
}
