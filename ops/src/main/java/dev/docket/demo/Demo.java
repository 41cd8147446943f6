package dev.docket.demo;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.server.Server;
import dev.docket.source.ProgramSource;
import dev.docket.token.SharedKey;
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

      The %s sample is serving at %s, from %s.
      Ctrl-C stops it and deletes its data.
      """;

  private final Sample sample;
  private final Path folder;
  private final Path program;
  private final Visitors visitors;
  private final Carrier carrier;
  private final Server server;

  private Demo(Sample sample, int port) throws IOException {
    this.sample = sample;
    folder = Files.createTempDirectory("docket-demo-");
    program = Files.createDirectory(folder.resolve(sample.name()));
    visitors = new Visitors(sample.visitors(), SharedKey.inFolder(folder));
    carrier = new Carrier();
    Map<String, String> settings = new HashMap<>(carrier.settings());
    settings.put("docket.data", folder.toString());
    settings.put("docket.workers", SampleCluster.writeWorkers(folder).toString());
    settings.put("server.port", Integer.toString(port));
    server = Server.startIsolated(settings, new ServletRegistrationBean<>(visitors, Visitors.PATH));
  }

  /** Port 0 takes a free one. */
  public static Demo start(Sample sample, int port) throws IOException {
    var demo = new Demo(sample, port);
    try {
      demo.makeHistory();
    } catch (IOException | RuntimeException failure) {
      demo.close();
      throw failure;
    }
    return demo;
  }

  private void makeHistory() throws IOException {
    server.docket().deployFile(sample.earlierProgram());
    for (String file : sample.files()) {
      Files.writeString(program.resolve(Path.of(file).getFileName()), SamplePrograms.text(file));
    }
    server.docket().deployFile(ProgramSource.read(program));
    sample.story().accept(new Desk(server.docket()));
    SampleCluster.admit(server.docket());
  }

  /**
   * The link lets its holder act as any demo user. The pass is in the fragment, which reaches no
   * server's log.
   */
  String link() {
    return server.url() + "/console/#demo=" + visitors.pass();
  }

  /** The link comes last, where it stays in sight. */
  public String greeting() {
    String tour = sample.name().equals("ledger") ? LedgerTour.of(server.url(), visitors) : "";
    return tour + GREETING.formatted(link(), sample.name(), server.url(), program);
  }

  public void awaitClose() throws InterruptedException {
    server.awaitClose();
  }

  @Override
  public void close() {
    server.close();
    carrier.close();
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
