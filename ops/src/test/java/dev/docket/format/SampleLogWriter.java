package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.StartBulkJob;
import dev.docket.decision.PolicyQuestion;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.RetryEffect;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.deployment.AttemptEvent;
import dev.docket.internal.deployment.DeploymentAttempts;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.FormatRaised;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.writer.FormatHistory;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.removal.TenantRemover;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.PolicyAdapter;
import dev.docket.query.QueryRequest;
import dev.docket.runtime.DocketSettings;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Writes a log that uses every event, and its answers, into a new folder. A release that adds an
 * event extends this story and adds a folder. The folders that are there never change.
 */
final class SampleLogWriter implements EffectAdapter, PolicyAdapter {
  private final SettableClock clock =
      new SettableClock(Instant.parse("2026-03-02T09:00:00.123456Z"));
  private final Queue<Supplier<Outcome>> replies = new ConcurrentLinkedQueue<>();
  private final List<String> records = new ArrayList<>();
  private final DocketSettings settings;
  private DocketAssembly docket;

  private SampleLogWriter(Path data) {
    settings = DocketSettings.of(Location.folder(data)).withClock(clock).with(this);
    docket = DocketAssembly.start(settings);
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectory(Path.of(arguments[0]));
    Path data = Files.createTempDirectory("docket-sample-");
    var writer = new SampleLogWriter(data);
    writer.write(folder);
    writer.docket.close();
    FileSystemUtils.deleteRecursively(data);
  }

  private void write(Path folder) throws Exception {
    String program =
        new String(getClass().getResourceAsStream("sample.yaml").readAllBytes(), UTF_8);
    var admin = Actor.of("admin", "operations", Roles.ADMIN);
    docket.call(ApplyDeployment.of(admin, program, "first"));
    JsonNode resumed = act();
    long beforeRename = docket.engine().store().tail().position();
    String renamed =
        program
            .replace(
                "title: {",
                "copies: {type: integer, default: 1}\n              name: {renamedFrom: title, ")
            .replace("[title,", "[name, copies,")
            .replace("sum: books.price", "default: 0")
            .replace("action: lapse", "action: expire")
            .replace("lapse: {", "expire: {renamedFrom: lapse, ");
    docket.call(ApplyDeployment.of(admin, renamed, "second"));
    execute(
        "{'commands': [{'action': 'desk.book.update', 'id': 'b/1', 'payload': {'name': 'Émile', 'seen': null}}]}");
    deliver();
    execute(
        "{'commands': [{'action': 'desk.reader.create', 'id': 'r', 'payload': {'name': 'Ann', 'photo': '%s', 'card': '%s'}}]}"
            .formatted(upload("photo"), upload("card")));
    execute("{'commands': [{'action': 'desk.reader.erase', 'id': 'r'}]}");
    runJobs();
    admit();
    abortDeployment();
    docket
        .engine()
        .writer()
        .send(new FormatHistory.Append(new FormatRaised(LogFormat.VERSION, "admin")))
        .join();
    removeTenant();

    List<RecordedQuery> questions = new ArrayList<>();
    for (String entity : List.of("desk.book", "desk.shelf")) {
      QueryRequest query = QueryRequest.of(entity, "list");
      questions.add(RecordedQuery.ask(docket, "query", query.toJson()));
      questions.add(
          RecordedQuery.ask(
              docket,
              "query",
              query.toJson().set("asOf", Json.object().put("position", beforeRename))));
    }
    records.stream()
        .distinct()
        .forEach(record -> questions.add(RecordedQuery.ask(docket, "explain", Json.tree(record))));
    questions.add(RecordedQuery.ask(docket, "repeat", resumed));
    List.of("effects", "history", "cluster")
        .forEach(kind -> questions.add(RecordedQuery.ask(docket, kind, Json.tree("main"))));
    Files.writeString(
        folder.resolve("shapes.json"), Json.text(SharedShapes.of(LogFormat.VERSION)) + "\n");
    Files.write(folder.resolve("answers.ndjson"), questions.stream().map(Json::text).toList());
    try (OutputStream out = Files.newOutputStream(folder.resolve("log.ndjson"))) {
      docket.export(admin, out);
    }
  }

  /** Returns a request that was partial and then resumed. */
  private JsonNode act() {
    execute(
        """
        {'source': 'sample', 'lineage': {'correlationId': 'c-1', 'causationId': 'r-0'}, 'commands': [
          {'action': 'desk.shelf.create', 'id': 's'},
          {'action': 'desk.book.create', 'id': 'b/1', 'payload': {'title': '100%% 𝄞', 'shelf': 's', 'price': '10.50',
            'printed': '1762-05-01', 'seen': '2026-03-01T23:59:59.000001Z', 'rare': true}}]}""");
    String two =
        """
        {'idempotencyKey': 'two', 'atomicity': 'command', 'resume': true, 'commands': [
          {'action': 'desk.book.create', 'payload': {'title': 'Two', 'shelf': 's', 'price': 1}},
          {'action': 'desk.book.delete', 'id': 'b3', 'ifVersion': 1}]}""";
    execute(two);
    execute(
        "{'commands': [{'action': 'desk.book.create', 'id': 'b3', 'payload': {'title': 'TWO', 'shelf': 's'}}]}");
    execute(
        "{'commands': [{'action': 'desk.book.create', 'id': 'b3', 'payload': {'title': 'Three', 'shelf': 's'}}]}");
    execute(two);
    String lend =
        "{'commands': [{'action': 'desk.book.loan.lend', 'id': 'b/1', 'evidence': {'slip': {'mediaType': 'text/plain', 'base64': 'c2xpcA=='}}}]}";
    execute(lend);
    execute("{'commands': [{'action': 'desk.book.loan.giveBack', 'id': 'b/1'}]}");
    execute(lend);
    return ClusterClient.json(two);
  }

  /** One effect is interrupted, deferred, failed, retried and at last delivered. */
  private void deliver() {
    pass(Duration.ofHours(2));
    String effect =
        execute("{'commands': [{'action': 'desk.book.loan.appraise', 'id': 'b/1'}]}")
            .effects()
            .get(0)
            .effectId();
    replies.add(
        () -> {
          docket.engine().sequencer().close();
          return Outcome.delivered();
        });
    docket.deliverDue();
    docket.close();
    replies.addAll(
        List.of(
            () -> Outcome.passing("BUSY", "Try later."),
            () -> Outcome.permanent("REJECTED", "No."),
            () -> new Outcome.Delivered(Json.object().put("grade", "fine"))));
    docket = DocketAssembly.start(settings);
    docket.startDelivery();
    pass(Duration.ofMinutes(1));
    pass(Duration.ofMinutes(1));
    docket.call(new RetryEffect(RecordedQuery.READER, effect));
    pass(Duration.ofMinutes(1));
  }

  /** A caller's job is cancelled and resumed, and a schedule fires. */
  private void runJobs() {
    docket.stopDelivery();
    BulkRequest request =
        BulkRequest.of("desk.book.update", "list", Map.of("rare", true)).withKey("rare");
    BulkJob job = docket.call(new StartBulkJob(RecordedQuery.READER, request));
    docket.call(new CancelBulkJob(RecordedQuery.READER, job.jobId()));
    docket.call(new StartBulkJob(RecordedQuery.READER, request.resuming()));
    pass(Duration.ofDays(1));
  }

  private void admit() {
    var cluster = new ClusterClient(docket, RecordedQuery.READER, "main");
    cluster.start(SampleGraphs.sequence());
    cluster.touch(1);
    cluster.must(
        "resubmit",
        "{'ifGeneration': 1, 'ifRunId': %s, 'idempotencyKey': 'again'}",
        cluster.stop().path("runId"));
    cluster.clear();
    cluster.must(
        "apply",
        "{'graph': %s, 'input': {'size': 1.5}, 'idempotencyKey': 'sized'}",
        SampleGraphs.sized());
  }

  private void removeTenant() {
    var leaver = Actor.of("leaver", "leaving", "clerk");
    docket.call(
        new ExecuteActions(
            leaver, ActionRequest.of(ActionCommand.of("desk.shelf.create", "s", Map.of()))));
    TenantRemover remover = docket.logs().main().remover();
    remover.begin(new RemovalEvent.Started(leaver.tenant(), "admin"), log -> {});
    remover.finish(ProgressListener.NONE);
  }

  /** As on a further log, whose deployment {@code main} has aborted. */
  private void abortDeployment() {
    for (AttemptEvent event :
        List.of(new AttemptEvent.Prepared("a", "0".repeat(64)), new AttemptEvent.Aborted("a"))) {
      docket.engine().writer().send(new DeploymentAttempts.Append(3, event)).join();
    }
  }

  private String upload(String name) {
    return docket
        .call(
            new UploadFile(
                RecordedQuery.READER,
                name,
                "text/plain",
                new ByteArrayInputStream(name.getBytes(UTF_8))))
        .file();
  }

  private ActionRecord execute(String request) {
    clock.set(clock.instant().plusSeconds(1));
    ActionRecord record =
        docket.call(
            new ExecuteActions(
                RecordedQuery.READER, ActionRequestReader.read(ClusterClient.json(request))));
    records.add(record.recordId());
    return record;
  }

  private void pass(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  @Override
  public String name() {
    return "appraiser@1";
  }

  @Override
  public Outcome deliver(Delivery delivery) {
    return replies.remove().get();
  }

  @Override
  public String binding() {
    return "vetting@1";
  }

  @Override
  public boolean permits(PolicyQuestion question) {
    return true;
  }

  @Override
  public Capabilities capabilities() {
    return EffectAdapter.super.capabilities();
  }
}
