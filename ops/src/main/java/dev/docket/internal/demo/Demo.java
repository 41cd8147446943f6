package dev.docket.internal.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.util.FileSystemUtils;

/** A sample being served on loopback from a temporary folder, which closing deletes. */
public final class Demo implements AutoCloseable {
  private static final String GREETING =
      """
      Open the console, where you can take each role in turn:

        %s

      Its mail and webhooks stay on this machine, in an inbox:

        %s

      The %s sample is serving at %s, from %s.
      Ctrl-C stops it and deletes its data.
      """;

  private final Sample sample;
  private final Path folder;
  private final Path program;
  private final DemoTokenServlet tokens;
  private final StandIns standIns;
  private final Server server;

  private Demo(Sample sample, int port) throws IOException {
    this.sample = sample;
    folder = Files.createTempDirectory("docket-demo-");
    program = Files.createDirectory(folder.resolve(sample.name()));
    for (String file : sample.files()) {
      Files.writeString(program.resolve(Path.of(file).getFileName()), SamplePrograms.text(file));
    }
    tokens = new DemoTokenServlet(sample.users(), SharedKey.inFolder(folder));
    standIns = new StandIns(sample.webhookStatus());
    Map<String, String> settings =
        new HashMap<>(standIns.settings(ProgramSource.read(program), folder));
    settings.put("docket.data", folder.toString());
    settings.put("docket.workers", SampleCluster.writeWorkers(folder).toString());
    settings.put("server.port", Integer.toString(port));
    server =
        Server.startIsolated(
            settings, new ServletRegistrationBean<>(tokens, DemoTokenServlet.PATH));
  }

  /** Port 0 takes a free one. */
  public static Demo start(Sample sample, int port) throws IOException {
    var demo = new Demo(sample, port);
    try {
      demo.seed();
    } catch (IOException | RuntimeException failure) {
      demo.close();
      throw failure;
    }
    return demo;
  }

  private void seed() throws IOException {
    server.docket().deployFile(sample.earlierProgram());
    server.docket().deployFile(ProgramSource.read(program));
    sample.seedData().accept(new SampleDataWriter(server.docket()));
    SampleCluster.admit(server.docket());
  }

  /**
   * The link lets its holder act as any demo user. The pass is in the fragment, which reaches no
   * server's log.
   */
  String link() {
    return server.url() + "/console/#demo=" + tokens.pass();
  }

  String inbox() {
    return standIns.inboxUrl();
  }

  /** The links come last, where they stay in sight. */
  public String greeting() {
    String tour = sample.name().equals("ledger") ? LedgerTour.of(server.url(), tokens) : "";
    return tour + GREETING.formatted(link(), inbox(), sample.name(), server.url(), program);
  }

  public void awaitClose() throws InterruptedException {
    server.awaitClose();
  }

  @Override
  public void close() {
    server.close();
    standIns.close();
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
