package dev.docket.internal.store.erasure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A running Docket with shop.yaml. Every value of a customer has that customer's mark in it: the
 * subject's, another customer's, or that of another tenant's customer with the subject's id.
 */
final class Shop implements AutoCloseable {
  static final String SUBJECT = "quokka";
  static final String NEIGHBOUR = "wombat";
  static final String NAMESAKE = "numbat";
  static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);
  static final Actor NORTH = Actor.of("cy", "north", "clerk", Roles.AUDITOR, Roles.OPERATOR);
  static final Actor SOUTH = Actor.of("cy", "south", "clerk", Roles.AUDITOR, Roles.OPERATOR);

  final RecordingAdapter receiver = new RecordingAdapter("webhook@1");
  final SettableClock clock = new SettableClock(Instant.parse("2040-01-01T00:00:00Z"));
  final DocketAssembly docket;

  /** The requests that had a key, with their senders. */
  final List<ExecuteActions> sent = new CopyOnWriteArrayList<>();

  Shop(Location location, Object... adapters) {
    this(DocketSettings.of(location), adapters);
  }

  Shop(DocketSettings settings, Object... adapters) {
    docket =
        TestRuntimes.start(
            settings, clock, Stream.concat(Stream.of(receiver), Stream.of(adapters)).toList());
  }

  static InputStream resource(String name) {
    return Shop.class.getResourceAsStream(name);
  }

  /** The program, with the lines of these options turned on. */
  static String program(String... options) {
    try (InputStream in = resource("shop.yaml")) {
      String text = new String(in.readAllBytes(), UTF_8);
      for (String option : options) {
        text = text.replace("  #" + option + " ", "  ");
      }
      return text;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  Shop deploy(String program) {
    docket.deployFile(ProgramSource.ofText("shop.yaml", program));
    return this;
  }

  static ActionCommand customer(String action, String id, Object... payload) {
    return command("s.customer.identity." + action, id, payload);
  }

  static ActionCommand invoice(String action, String id, Object... payload) {
    return command("s.invoice.identity." + action, id, payload);
  }

  private static ActionCommand command(String action, String id, Object... payload) {
    Map<String, Object> members = new HashMap<>();
    for (int i = 0; i < payload.length; i += 2) {
      members.put((String) payload[i], payload[i + 1]);
    }
    return ActionCommand.of(action, id, members);
  }

  static ActionCommand identify(String id, String document) {
    return customer("identify", id)
        .withEvidence("passport", "text/plain", document.getBytes(UTF_8));
  }

  ActionRecord send(Actor actor, ActionCommand... commands) {
    var request =
        new ExecuteActions(actor, ActionRequest.of(commands).withKey(UUID.randomUUID().toString()));
    ActionRecord record = docket.call(request);
    if (record.error() == null) {
      sent.add(request);
    }
    return record;
  }

  ActionRecord commit(Actor actor, ActionCommand... commands) {
    ActionRecord record = send(actor, commands);
    assertThat(record.error()).isNull();
    return record;
  }

  /** Commits each command as a record of its own. */
  void commitEach(Actor actor, int count, IntFunction<ActionCommand> command) {
    IntStream.range(0, count)
        .mapToObj(n -> docket.submit(new ExecuteActions(actor, ActionRequest.of(command.apply(n)))))
        .toList()
        .forEach(answer -> assertThat(answer.join().error()).isNull());
  }

  long position() {
    return docket.engine().store().read(ReadSnapshot::position);
  }

  /** A field's values in the order of ids, at a position or else now. */
  List<String> column(String entity, String field, Long position) {
    QueryRequest request = QueryRequest.of(entity, "list").limit(200);
    JsonNode page =
        Json.tree(
            docket.call(
                new RunQuery(
                    NORTH, position == null ? request : request.at(new AsOf.Position(position)))));
    return page.path("rows")
        .valueStream()
        .sorted(Comparator.comparing(row -> row.path("id").asString()))
        .map(row -> row.path(field).isNull() ? null : row.path(field).asString())
        .toList();
  }

  byte[] export() {
    var out = new ByteArrayOutputStream();
    docket.export(ADMIN, out);
    return out.toByteArray();
  }

  /**
   * The contents of every table that exists, by its name, and the log's entries as "log". A byte is
   * one character.
   */
  Map<String, String> tables() {
    return docket
        .engine()
        .store()
        .runJob(
            job -> {
              Map<String, String> tables = new TreeMap<>();
              for (String table :
                  job.sql()
                      .fetch(
                          "select table_name from information_schema.tables where table_schema = current_schema")
                      .getValues(0, String.class)) {
                tables.put(
                    table,
                    String.join(
                        "\n",
                        JdbcStatements.query(
                            job.sql(), "select * from \"" + table + "\"", Shop::cells)));
              }
              var log = new StringBuilder();
              job.log()
                  .forEach(
                      0,
                      job.log().head(),
                      Set.of(),
                      entry ->
                          log.append(entry.stream())
                              .append(' ')
                              .append(new String(entry.payload(), ISO_8859_1))
                              .append('\n'));
              tables.put("log", log.toString());
              return tables;
            });
  }

  /** The tables that hold a text, in any letter case. */
  Set<String> tablesWith(String text) {
    Map<String, String> tables = tables();
    tables.values().removeIf(cells -> !cells.toLowerCase(Locale.ROOT).contains(text));
    return tables.keySet();
  }

  private static String cells(ResultSet row) throws SQLException {
    var cells = new StringJoiner(" ");
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      Object cell = row.getObject(column);
      cells.add(
          cell instanceof byte[] || cell instanceof java.sql.Blob
              ? new String(row.getBytes(column), ISO_8859_1)
              : String.valueOf(cell));
    }
    return cells.toString();
  }

  /** Verification compares every read model with a rebuild from the log. */
  void assertVerifies() {
    assertThat(docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
  }

  @Override
  public void close() {
    docket.close();
  }
}
