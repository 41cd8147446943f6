package dev.docket.internal.cli.adopt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.bench.LocalPostgres;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptCommandTest {
  private static final String PASSWORD = "hunter2";

  @TempDir static Path data;
  private static Server server;
  private static LocalPostgres postgres;

  private final String tenant = UUID.randomUUID().toString();
  @TempDir Path folder;

  @BeforeAll
  static void start() {
    server = Server.startIsolated(Map.of("docket.data", data.toString(), "server.port", "0"));
  }

  @AfterAll
  static void stop() {
    server.close();
    if (postgres != null) {
      postgres.close();
    }
  }

  /** The first to run deploys its program, and the other's rows must fit that. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAwkwardDatabaseArrivesWholeAndOnlyOnce(boolean onPostgres) throws Exception {
    String url = database(onPostgres, "awkward.sql");

    CommandResult first = adopt(url, "--load", "--time-zone", "Europe/Paris");

    assertThat(first.out()).as(first.err()).contains("17 created, 0 there");
    assertThat(first.err().toLowerCase(Locale.ROOT))
        .contains("paid: the view is left out", "gauge.shaped: the check", "cycle");
    assertThat(
            new ServerClient(server.url(), token("shop-reader"))
                .get("/manifest")
                .findValuesAsString("onDelete"))
        .containsExactly("cascade");
    assertThat(rows("order"))
        .contains(
            "1,1, ,9,1234567890123456789012345678.0123456789,paid,2020-07-01T07:30:00.123456Z,"
                + "2020-07-01T07:30:00Z,1582-10-10,ab,9007199254740993,0.100000,YWJj,09:30:00,true",
            "2,1,'=1+1,1,,it's,,,,,,,,,");
    assertThat(rows("line")).containsExactly("1:1,1,1,1", "1:2,1,1,2", "2:1,1,2,1");
    assertThat(rows("shipment")).containsExactly("1,1,1:2,1,2,1", "2,1,,2,,");
    assertThat(rows("team")).singleElement().asString().matches("1,\\d,2");
    assertThat(rows("person").stream().map(row -> row.replaceFirst(",\\d", "")))
        .containsExactly("1,1,1", "2,1,3", "3,1,2");
    assertThat(rows("tag")).hasSize(3);
    assertThat(rows("visit")).hasSize(3);
    assertThat(run("anyone", "query", "order").err()).contains("ACCESS_DENIED");
    assertThat(adopt(url, "--load").out()).contains("0 created, 17 there");

    execute(url, "insert into line values (2, 2); insert into person values (4, 1, 3)");
    assertThat(adopt(url, "--load").out()).contains("2 created, 17 there");
    execute(url, "insert into visit select * from visit limit 1");
    assertThat(adopt(url, "--load").out()).contains("--skip-existing").doesNotContain("--batch");
    assertThat(adopt(url, "--load", "--skip-existing").out()).contains("1 created, 19 there");
    checksPassTheRowsThatTheDatabaseDoes(url);
  }

  private void checksPassTheRowsThatTheDatabaseDoes(String url) throws SQLException {
    var client = new ServerClient(server.url(), token("shop-editor"));
    try (Connection connection = DriverManager.getConnection(url)) {
      int id = 0;
      for (Integer a : Arrays.asList(null, 1, 2)) {
        for (String b : Arrays.asList(null, "0", "0.01", "1.5")) {
          for (String s : Arrays.asList(null, "", "x", "yy")) {
            var command = Json.object().put("action", "shop.gauge.create").put("id", "g");
            command.putObject("payload").put("a", a).put("b", b).put("s", s);
            String values = "%s, %s, %s, %s".formatted(++id, a, b, s == null ? s : "'" + s + "'");
            var request = Map.of("commands", List.of(command));
            assertThat(client.send("POST", "/actions/preflight", request).problem().isEmpty())
                .as(values)
                .isEqualTo(succeeds(connection, "insert into gauge values (" + values + ")"));
          }
        }
      }
    }
  }

  @Test
  void postgresqlsOwnTypesAndKeysAreCarriedOrNamed() throws Exception {
    String url = database(true, "postgresql.sql");

    assertThat(adopt(url).status()).isZero();

    assertThat(Files.readString(program()))
        .contains(
            "mood: {type: enum, choices: [sad, no, \"1\"], default: no}",
            "share: {type: integer, min: 0, max: 100}",
            "open: {type: decimal, scale: 8}",
            "price: {type: decimal, scale: 6, unique: true}",
            "cena: {type: integer, label: \"Цена\"}",
            "nan: {type: string}",
            "until: {type: string}",
            "email: {type: string, unique: caseInsensitive}",
            "low: {type: integer, min: 1}",
            "reading: {type: ref, to: reading}",
            "odd.low: the default 0 is left out",
            "odd.some_doc: the unique key is left out",
            "odd.country: is no ref",
            "note.odd_id: is no ref",
            "other: the schema is left out")
        .doesNotContain("readingAll");

    Files.delete(program());
    adopt(url, "--schema", "public", "--schema", "other", "--ignore", "ODD.tags");
    assertThat(Files.readString(program()))
        .contains("country: {type: ref, to: other.country}")
        .doesNotContain("tags: {");
  }

  @Test
  void nothingIsWrittenToTheSourceOrOverAFile() throws Exception {
    String url = database(false, "awkward.sql");
    byte[] before = Files.readAllBytes(folder.resolve("source.mv.db"));

    assertThat(adopt(url).status()).isZero();
    assertThat(Files.readString(program())).doesNotContain(PASSWORD);
    assertThat(adopt(url).status()).isZero();
    Files.writeString(program(), "edited");
    assertThat(adopt(url).err()).contains("exists. Name another file");
    assertThat(adopt(url.replace("source", "missing")).status()).isOne();
    assertThat(adopt(url + ";INIT=drop table visit").err()).contains("INIT");
    assertThat(adopt(url.replace(PASSWORD, "wrong")).err()).contains("Wrong user name");

    assertThat(program()).hasContent("edited");
    assertThat(folder.resolve("source.mv.db")).hasBinaryContent(before);
    assertThat(folder.toFile().list()).containsOnly("source.mv.db", "shop.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--from jdbc:postgresql://ann:hunter2@127.0.0.1/shop",
        "--from postgresql://ann:hunter2@127.0.0.1/shop",
        "--from jdbc:postgresql://127.0.0.1/shop&password=hunter2",
        "--from jdbc:postgresql://127.0.0.1/shop?user=ann;password=hunter2",
        "--from jdbc:postgresql://127.0.0.1/shop?password=hunter2%",
        "--from jdbc:postgresql://127.0.0.1/shop?password=x&hunter2",
        "--from jdbc:mysql://127.0.0.1/shop?password=hunter2",
        "--from jdbc:h2:shop;PASSWORD=hunter2",
        "--from jdbc:h2:./shop?password=hunter2",
        "jdbc:h2:./shop;PASSWORD=hunter2",
        "--form=jdbc:postgresql://ann:hunter2@127.0.0.1/shop"
      })
  void aMistakenCallDoesNotShowThePassword(String arguments) {
    CommandResult run = CommandResult.of((Object[]) ("adopt " + arguments).split(" "));

    assertThat(run.status()).isNotZero();
    assertThat(run.out() + run.err()).startsWith("docket: ").doesNotContain(PASSWORD);
  }

  private String database(boolean onPostgres, String script) throws IOException, SQLException {
    Shared.require(
        !onPostgres || System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to adopt from it");
    if (onPostgres && postgres == null) {
      postgres = new LocalPostgres();
    }
    String url =
        onPostgres
            ? postgres.newDatabase() + "&password=" + PASSWORD
            : "jdbc:h2:" + folder.resolve("source") + ";USER=sa;PASSWORD=" + PASSWORD;
    Path scripts = Shared.root().resolve("ops/src/test/resources/dev/docket/internal/cli/adopt");
    execute(url, Files.readString(scripts.resolve(script)));
    return url;
  }

  private static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute(sql);
    }
  }

  private static boolean succeeds(Connection connection, String sql) {
    try {
      return connection.createStatement().executeUpdate(sql) == 1;
    } catch (SQLException refused) {
      assertThat(refused.getSQLState()).startsWith("2351");
      return false;
    }
  }

  private Path program() {
    return folder.resolve("shop.yaml");
  }

  private CommandResult adopt(String url, String... options) {
    Stream<Object> fixed = Stream.of("adopt", "--from", url, "--name", "shop", "--out", program());
    return run(Roles.ADMIN + ",shop-importer", Stream.concat(fixed, Stream.of(options)).toArray());
  }

  private List<String> rows(String entity) {
    String csv = run("shop-reader", "query", entity, "--csv").out();
    return csv.replace("\"", "").lines().skip(1).sorted().toList();
  }

  private CommandResult run(String roles, Object... arguments) {
    return CommandResult.in(
        Map.of("DOCKET_URL", server.url(), "DOCKET_TOKEN", token(roles)), arguments);
  }

  private String token(String roles) {
    return SharedKey.inFolder(data)
        .sign(Actor.of("ann", tenant, roles.split(",")), Instant.now().plusSeconds(600));
  }
}
