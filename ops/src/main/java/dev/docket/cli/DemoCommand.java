package dev.docket.cli;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.server.Server;
import dev.docket.token.SharedKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Serves a sample bank ledger from a temporary folder, and prints calls to try.")
final class DemoCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;

  @Option(
      names = "--port",
      paramLabel = "N",
      defaultValue = "8080",
      description = "Default: 8080. If it is taken, a free one is used.")
  private int port;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("docket-demo-");
    Path program =
        Files.writeString(folder.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
    Server server =
        Server.startIsolated(
            Map.of(
                "docket.data", folder.toString(),
                "docket.blueprint", program.toString(),
                "server.port", isFree(port) ? Integer.toString(port) : "0"));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  FileSystemUtils.deleteRecursively(folder.toFile());
                },
                "docket-shutdown"));
    LedgerDemo.enterSampleData(server.docket());
    terminal.lines(LedgerDemo.tour(server.url(), SharedKey.inFolder(folder), program));
    server.awaitClose();
    return ExitCode.OK;
  }

  private static boolean isFree(int port) {
    try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException | IllegalArgumentException unusable) {
      return false;
    }
  }
}
