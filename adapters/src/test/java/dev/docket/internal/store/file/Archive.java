package dev.docket.internal.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.error.Problem;
import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Finding;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A running Docket with archive.yaml. */
final class Archive implements AutoCloseable {
  static final Actor ADMIN = Actor.of("root", "t", Roles.ADMIN);
  static final Actor ANN = Actor.of("ann", "t", "clerk", Roles.AUDITOR, Roles.OPERATOR);

  final RecordingAdapter receiver = new RecordingAdapter("webhook@1");
  final SettableClock clock = new SettableClock(Instant.parse("2040-01-01T00:00:00Z"));
  final DocketAssembly docket;

  Archive(Location location, Object... adapters) {
    docket =
        TestRuntimes.start(
            DocketSettings.of(location),
            clock,
            Stream.concat(Stream.of(receiver), Stream.of(adapters)).toList());
  }

  static Archive on(DatabaseVendor vendor, Object... adapters) {
    var archive = new Archive(TestDatabases.create(vendor), adapters);
    archive.deploy(program());
    return archive;
  }

  static String program() {
    try (InputStream in = Archive.class.getResourceAsStream("archive.yaml")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void deploy(String program) {
    docket.deployFile(ProgramSource.ofText("archive.yaml", program));
  }

  static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  static String sha256(String text) {
    return Sha256.hex(text.getBytes(UTF_8));
  }

  String upload(String name, String text) {
    return docket.call(new UploadFile(ANN, name, "text/plain", stream(text))).file();
  }

  /** The action is written as entity.action. Returns the refusal's message, or null. */
  String send(Actor actor, String action, String id, Map<String, ?> payload) {
    var command = ActionCommand.of("a." + action.replace(".", ".identity."), id, payload);
    Problem error = docket.call(new ExecuteActions(actor, ActionRequest.of(command))).error();
    return error == null ? null : error.message();
  }

  void commit(String action, String id, Map<String, ?> payload) {
    assertThat(send(ANN, action, id, payload)).isNull();
  }

  JsonNode row(String entity, String id) {
    return Json.tree(
        docket
            .call(
                new RunQuery(
                    ANN,
                    QueryRequest.of("a." + entity, "list")
                        .where(Filter.test("id", Operator.EQ, id))))
            .rows()
            .get(0));
  }

  String read(String entity, String id, String field) {
    return text(docket.call(new FetchFile(ANN, "a." + entity, "list", id, field)));
  }

  static String text(FileContent file) {
    try (InputStream in = file.open()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Lets time pass, and everything happen that is then due. */
  void advance(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  List<String> column(String query) {
    return docket.engine().store().runJob(job -> job.sql().fetch(query).getValues(0, String.class));
  }

  void execute(String statement, Object... values) {
    docket
        .engine()
        .store()
        .runJob(
            job -> {
              job.sql().execute(statement, values);
              job.commit();
              return true;
            });
  }

  List<String> storedDigests() {
    return column("select distinct sha256 from docket_file");
  }

  String export() {
    var out = new ByteArrayOutputStream();
    docket.export(ADMIN, out);
    return out.toString(UTF_8);
  }

  List<Finding> findings() {
    return docket.call(VerifyLog.by(ADMIN)).findings();
  }

  void assertSound() {
    assertThat(findings()).isEmpty();
    assertThat(docket.call(ReplayRecords.all(ANN)).diverged()).isEmpty();
    assertThat(ExportReader.read(stream(export()), null, (entry, events) -> {}).findings())
        .isEmpty();
  }

  @Override
  public void close() {
    docket.close();
  }
}
