package dev.docket.internal.demo;

import dev.docket.error.StartupException;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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
  private final LaggingClock clock;
  private final Server server;

  private Demo(Sample sample, int port, @Nullable String database) throws IOException {
    this.sample = sample;
    folder = Files.createTempDirectory("docket-demo-");
    program = Files.createDirectory(folder.resolve(sample.name));
    for (var file : sample.program.texts().entrySet()) {
      Files.writeString(program.resolve(Path.of(file.getKey()).getFileName()), file.getValue());
    }
    tokens = new DemoTokenServlet(sample.users, SharedKey.inFolder(folder));
    standIns = new StandIns(sample::webhookStatus);
    clock = new LaggingClock(sample.history());
    Map<String, String> settings =
        new HashMap<>(standIns.settings(ProgramSource.read(program), folder));
    settings.put("docket.data", folder.toString());
    settings.put("docket.workers", SampleCluster.writeWorkers(folder).toString());
    settings.put("server.port", Integer.toString(port));
    if (database != null) {
      settings.put("docket.db", database);
    }
    server =
        Server.startIsolated(
            settings, clock, new ServletRegistrationBean<>(tokens, DemoTokenServlet.PATH));
  }

  /** Port 0 takes a free one. */
  public static Demo start(Sample sample, int port) throws IOException {
    return start(sample, port, null);
  }

  /**
   * Serves it from PostgreSQL, where its data then stays.
   *
   * @param database the JDBC URL of a database with no tables, or null for the temporary folder
   */
  public static Demo start(Sample sample, int port, @Nullable String database) throws IOException {
    if (database != null) {
      requireEmpty(new Location.Postgres(database, null, null));
    }
    var demo = new Demo(sample, port, database);
    try {
      demo.seed();
    } catch (IOException | RuntimeException failure) {
      demo.close();
      throw failure;
    }
    return demo;
  }

  /** A demo on a database in real use would deploy over its program and take its effects. */
  private static void requireEmpty(Location.Postgres database) {
    try (Connection connection = DriverManager.getConnection(database.jdbcUrl());
        ResultSet tables =
            connection.getMetaData().getTables(null, null, null, new String[] {"TABLE"})) {
      if (tables.next()) {
        throw new StartupException("The demo needs a database with no tables.");
      }
    } catch (SQLException failure) {
      throw new StartupException(
          "The database cannot be reached: " + failure.getMessage(), failure);
    }
  }

  private void seed() throws IOException {
    DocketRuntime docket = server.docket();
    docket.stopDelivery(); // A lease would end early while the clock jumps.
    Map<String, String> earlier = new LinkedHashMap<>(sample.program.texts());
    earlier.replaceAll((file, text) -> sample.earlierVersion(text));
    docket.deployFile(ProgramSource.ofTexts(earlier));
    docket.deployFile(ProgramSource.read(program));
    sample.enterData(new SampleDataWriter(docket, clock));
    clock.catchUp();
    SampleCluster.admit(docket);
    docket.startDelivery();
  }

  /**
   * The link lets its holder act as any demo user. The pass is in the fragment, which reaches no
   * server's log.
   */
  String link() {
    return server.url() + "/console/#demo=" + tokens.pass();
  }

  /** The variables with which the command line calls this server as the sample's first user. */
  public Map<String, String> environment() {
    return Map.of("DOCKET_URL", server.url(), "DOCKET_TOKEN", tokens.token(sample.users.get(0)));
  }

  public Path program() {
    return program;
  }

  String inbox() {
    return standIns.inboxUrl();
  }

  /** The links come last, where they stay in sight. */
  public String greeting() {
    return sample.tour(server.url(), tokens)
        + GREETING.formatted(link(), inbox(), sample.name, server.url(), program);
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
