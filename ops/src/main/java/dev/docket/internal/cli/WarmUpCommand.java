package dev.docket.internal.cli;

import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.demo.Demo;
import dev.docket.internal.demo.Sample;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The training run for a class-data archive. It touches no store but its own. */
@Command(
    name = "warm-up",
    description =
        "Starts and stops a sample server, for Java to archive the classes that it loads.",
    footer = {
      "%nExample, after which the server starts faster:",
      "  java -XX:ArchiveClassesAtExit=docket.jsa -jar docket.jar warm-up",
      "  java -XX:SharedArchiveFile=docket.jsa -jar docket.jar serve"
    })
final class WarmUpCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    try (Demo demo = Demo.start(Sample.named("ledger").orElseThrow(), 0)) {
      run(demo, "--help");
      run(demo, "check", demo.program().toString());
      run(demo, "query", "bank.account", "list");
      run(demo, "act", "bank.account.funds.deposit", "a1", "amount=1.00");
    }
    return ExitStatus.OK;
  }

  private static void run(Demo demo, String... arguments) {
    var output = new StringWriter();
    var printer = new PrintWriter(output);
    if (Main.run(demo.environment(), printer, printer, arguments) != ExitStatus.OK) {
      throw new CommandFailure(output.toString());
    }
  }
}
