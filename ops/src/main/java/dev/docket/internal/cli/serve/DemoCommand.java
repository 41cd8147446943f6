package dev.docket.internal.cli.serve;

import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.demo.Demo;
import dev.docket.internal.demo.Sample;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description =
        "Serves a sample program from a temporary folder, and prints a link to its console.",
    footer = {"%nExamples:", "  docket demo", "  docket demo commerce --port 9000"})
public final class DemoCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;

  @Parameters(
      paramLabel = "SAMPLE",
      arity = "0..1",
      description = "ledger (the default), shipping, clinic or commerce.")
  private String name = "ledger";

  @Option(
      names = "--port",
      paramLabel = "N",
      defaultValue = "8080",
      description = "Default: 8080. If it is taken, a free one is used.")
  private int port;

  /** For the browser tests: the JDBC URL of an empty database, which the demo does not clear. */
  @Option(names = "--db", hidden = true)
  private @Nullable String database;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Sample sample =
        Sample.named(name)
            .orElseThrow(
                () ->
                    terminal.usageError("The samples are ledger, shipping, clinic and commerce."));
    Demo demo = Demo.start(sample, isFree(port) ? port : 0, database);
    Runtime.getRuntime().addShutdownHook(new Thread(demo::close, "docket-shutdown"));
    terminal.lines(demo.greeting());
    demo.awaitClose();
    return ExitStatus.OK;
  }

  private static boolean isFree(int port) {
    try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException | IllegalArgumentException unusable) {
      return false;
    }
  }
}
