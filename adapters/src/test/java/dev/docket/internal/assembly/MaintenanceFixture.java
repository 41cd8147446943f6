package dev.docket.internal.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.fixtures.ScriptedVerifier;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.testing.Polling;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A running Docket whose log has something in every table. */
final class MaintenanceFixture implements AutoCloseable {
  static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);
  static final Actor CLERK = Actor.of("cy", "t/é", "clerk", Roles.AUDITOR, Roles.OPERATOR);
  static final byte[] SCAN = "a scanned page".getBytes(UTF_8);
  private static final String PROGRAM =
      """
      blueprint: office
      roles: [clerk]
      modules:
        o:
          entities:
            shelf:
              facets:
                identity:
                  fields:
                    files: {type: collection, of: file, by: shelf}
                    total: {type: integer, count: files}
                  actions:
                    create: {roles: [clerk]}
            file:
              facets:
                identity:
                  fields:
                    title: {type: string}
                    stamps: {type: integer, default: 0}
                    shelf: {type: ref, to: shelf}
                  actions:
                    create: {roles: [clerk]}
                    stamp: {roles: [clerk], set: {stamps: self.stamps + 1}}
                    send:
                      roles: [clerk]
                      evidence:
                        scan: {mediaTypes: [text/plain]}
                      effects:
                        call: {adapter: webhook@1, target: main}
              projections:
                list: {roles: [clerk], fields: [title, stamps]}
      """;

  final RecordingAdapter receiver = new RecordingAdapter("webhook@1");
  final DocketAssembly docket;

  MaintenanceFixture(Location location, Path folder) {
    docket =
        DocketAssembly.start(
            DocketSettings.of(location)
                .with(receiver)
                .with(new ScriptedVerifier())
                .with(CheckpointKey.of(folder, null)));
  }

  MaintenanceFixture fill() {
    docket.deployFile(ProgramSource.ofText("office.yaml", PROGRAM));
    execute("shelf", ActionCommand.of("o.shelf.create", "s", Map.of()));
    for (String id : List.of("a", "b", "c")) {
      execute(
          id, ActionCommand.of("o.file.create", id, Map.of("title", "Ü\n😀" + id, "shelf", "s")));
    }
    send();
    docket.deliverDue();
    assertThat(receiver.deliveries(CLERK.tenant())).hasSize(1);
    IntStream.range(0, 105)
        .mapToObj(n -> docket.submit(new ExecuteActions(CLERK, ActionRequest.of(stamp("a")))))
        .toList()
        .forEach(answer -> assertThat(answer.join().error()).isNull());
    cluster().start(SampleGraphs.sequence("one"));
    cluster().touch(105);
    execute("last", stamp("c"));
    return this;
  }

  static ActionCommand stamp(String id) {
    return ActionCommand.of("o.file.identity.stamp", id, Map.of());
  }

  ActionRecord execute(String key, ActionCommand command) {
    ActionRecord record =
        docket.call(new ExecuteActions(CLERK, ActionRequest.of(command).withKey(key)));
    assertThat(record.error()).isNull();
    return record;
  }

  private ActionRecord send() {
    return execute(
        "send",
        ActionCommand.of("o.file.identity.send", "b", Map.of())
            .withEvidence("scan", "text/plain", SCAN));
  }

  private ClusterClient cluster() {
    return new ClusterClient(docket, CLERK, "main");
  }

  QueryRequest files() {
    return QueryRequest.of("o.file", "list");
  }

  /** A query, a cluster's get, a retry's answer, an explanation and a document. */
  String answers() {
    ActionRecord again = send();
    assertThat(again.deduped()).isTrue();
    return Json.text(
        List.of(
            docket.call(new RunQuery(CLERK, files())),
            cluster().get(),
            again,
            docket.call(new ExplainRecord(CLERK, again.recordId())),
            docket.call(new FetchEvidence(CLERK, again.recordId(), Sha256.hex(SCAN)))));
  }

  byte[] export() {
    var out = new ByteArrayOutputStream();
    docket.export(ADMIN, out);
    return out.toByteArray();
  }

  Job await(Job started) {
    return Polling.await(
        () -> docket.call(new GetJob(ADMIN, started.jobId())),
        job -> job.state() != Job.State.RUNNING);
  }

  void assertSendsNothing() {
    int before = receiver.deliveries(CLERK.tenant()).size();
    assertThat(docket.deliverDue()).isEmpty();
    assertThat(receiver.deliveries(CLERK.tenant())).hasSize(before);
  }

  @Override
  public void close() {
    docket.close();
  }
}
