package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.jdbc.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @TempDir Path folder;

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    Location location = Location.folder(folder);
    Database.open(location).close();
    try (Connection connection = DataSources.of(location).getConnection()) {
      connection.createStatement().execute("update docket_head set format = 3");
      assertThatThrownBy(() -> Database.open(location))
          .isInstanceOf(StartupException.class)
          .hasMessage(
              "This log is in format 3, and this Docket reads up to format 2. Upgrade Docket.");
    }
  }

  @Test
  void aFileIsNoDataFolder() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> Database.open(Location.folder(file)))
        .isInstanceOf(StartupException.class)
        .hasMessageEndingWith("is a file.");
    assertThatThrownBy(() -> Database.open(Location.folder(file.resolve("inner"))))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("cannot be created");
  }

  @Test
  void aConnectionHasTheUrlsSettingsAndDoesNotShowThem() throws SQLException {
    String url = TestDatabases.postgresUrl() + "&sslpassword=hunter2&socketTimeout=7";

    try (Connection connection = DataSources.of(Location.url(url)).getConnection()) {
      assertThat(connection.getMetaData().getURL()).isEqualTo(url.substring(0, url.indexOf('?')));
      assertThat(connection.getNetworkTimeout()).isEqualTo(7_000);
      assertThat(connection.getClientInfo("ApplicationName")).isEqualTo("docket");
    }
  }

  @Test
  void recurringJobsShareASessionUnlessLogsShareTheServer() {
    try (var database = Database.open(Location.url(TestDatabases.postgresUrl()))) {
      ReadStore store = JdbcStore.forWork(database);
      Supplier<Object> session =
          () -> store.runRecurringJob(job -> job.sql().fetchValue("select pg_backend_pid()"));
      assertThat(Stream.generate(session).limit(20).distinct().count())
          .isLessThanOrEqualTo(JobConnections.MAX_JOBS);

      database.limitReaders(2);
      assertThat(session.get()).isNotEqualTo(session.get());
    }
  }

  @Test
  void fixedPlansEndWithTheirRead() {
    try (var database = Database.open(Location.url(TestDatabases.postgresUrl()))) {
      var store =
          new JdbcStore(
              database, new ProgramCache(), new WriteBehind(WriteBehind.Threshold.DEFAULT));
      Function<ReadSnapshot, Object> settings =
          snapshot ->
              snapshot
                  .sql()
                  .fetchValue(
                      "select current_setting('plan_cache_mode') || ' ' || current_setting('enable_seqscan')");

      assertThat(store.read(settings.compose(ReadSnapshot::withFixedPlans)))
          .isEqualTo("force_generic_plan off");
      assertThat(store.read(settings)).isEqualTo("force_custom_plan on");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://db/x?password=hunter2",
        "jdbc:postgresql://db?password=hunter2",
        "jdbc:postgresql://db/x/y?password=hunter2",
        "jdbc:postgresql://me:hunter2@db/x",
        "jdbc:postgresql://me:hunter2@db:5432/x",
        "jdbc:postgresql://db:hunter2/x"
      })
  void aWrongUrlIsNotRepeatedOrLogged(String url) {
    var written = new ByteArrayOutputStream();
    var listener = new StreamHandler(written, new SimpleFormatter());
    Logger driver = Logger.getLogger("org.postgresql");
    driver.addHandler(listener);
    try {
      assertThatThrownBy(() -> Location.url(url))
          .isInstanceOf(StartupException.class)
          .hasMessageNotContaining("hunter2");
    } finally {
      driver.removeHandler(listener);
      listener.close();
    }
    assertThat(written.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x",
        "",
        "//",
        "//db/",
        "//db:5432/x?user=a@b&password=c/d",
        "//[::1]/x",
        "//[::1]:5432/x",
        "//a:1,b,c:3/x"
      })
  void everyFormThatTheDriverTakesIsTaken(String rest) {
    assertThat(DatabaseVendor.of(Location.url("jdbc:postgresql:" + rest)))
        .isEqualTo(DatabaseVendor.POSTGRESQL);
  }
}
