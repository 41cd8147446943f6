package dev.docket.client;

import static dev.docket.client.TillServer.CLIENT;
import static dev.docket.client.TillServer.EMBEDDED;
import static dev.docket.client.TillServer.TABS;
import static dev.docket.client.TillServer.TOKENS;
import static dev.docket.client.TillServer.execute;
import static dev.docket.client.TillServer.paid;
import static dev.docket.client.TillServer.pay;
import static dev.docket.client.TillServer.withTab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.GetOrigins;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.action.Status;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.GetCluster;
import dev.docket.admission.GetSpec;
import dev.docket.admission.Initialize;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
import dev.docket.admission.Operational;
import dev.docket.admission.PlanGraph;
import dev.docket.admission.ReadEvents;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.RetryRun;
import dev.docket.admission.StopRun;
import dev.docket.admission.UpdateRun;
import dev.docket.admission.WatchRun;
import dev.docket.api.Request;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.effect.RetryEffect;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.explanation.Plan;
import dev.docket.file.FetchFile;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.remote.Endpoints;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.ListNodes;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.RaiseFormat;
import dev.docket.maintenance.StartMove;
import dev.docket.maintenance.StartRebuild;
import dev.docket.maintenance.StartRemoval;
import dev.docket.maintenance.StartVerification;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Checkpoint;
import dev.docket.query.Filter;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import dev.docket.value.AnyValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client gives what the embedded Docket gives. */
@Timeout(60)
class DocketClientTest {
  private static final String ID = "a/b ?#%é+;";

  private final Actor actor = withTab(ID);
  private final Set<Class<?>> compared = new HashSet<>();

  @Test
  void eachPublicRequestHasARouteOrAReason() {
    Set<Class<?>> others = new HashSet<>(EMBEDDED.requestTypes());
    others.removeAll(Endpoints.requestTypes());

    assertThat(others).isEqualTo(Endpoints.refusedTypes());
    assertThat(refusal(new WatchRun(actor, "c", null, null)).message())
        .isEqualTo("WatchRun cannot be sent over HTTP. It needs a WebSocket. Send ReadEvents.");
  }

  @Test
  void eachRoutedRequestGetsTheEmbeddedAnswerOrRefusal() throws IOException {
    actionsAndQueries();
    jobsAndEffects();
    administration();
    clusters();

    // Those that hold a stream have tests of their own.
    compared.addAll(Set.of(UploadFile.class, WatchQuery.class));
    assertThat(compared).containsExactlyInAnyOrderElementsOf(Endpoints.requestTypes());
  }

  private void actionsAndQueries() {
    ActionRequest attach =
        ActionRequest.of(
                ActionCommand.of("shop.tab.identity.attach", ID, Map.of())
                    .withEvidence("page", "text/html; charset=utf-8", new byte[] {0, -1}))
            .withKey("clé")
            .withSource("test");
    ActionRecord record = CLIENT.call(new ExecuteActions(actor, attach));
    String recordId = record.recordId();
    same(new ExecuteActions(actor, attach));
    same(new PlanActions(actor, pay(actor, ID, "1.10").request()));
    same(new PreflightActions(actor, pay(actor, ID, "-1").request()));
    same(new ExplainRecord(actor, recordId));
    same(new FetchEvidence(actor, recordId, record.evidence().get(0).sha256()));
    same(new GetOrigins(actor, "shop.tab", List.of(ID), "f"));
    same(new RunQuery(actor, TABS.where(Filter.eq("paid", new BigDecimal("0.00")))));
    sameRefusal(new RunQuery(actor, TABS.selecting("piad")));
    sameRefusal(new FetchFile(actor, "shop.tab", "list", ID, "scan"));
    same(new GetManifest(actor));
    same(new GetCapabilities(actor, "shop.tab", ID));
    assertThat(CLIENT.call(new GetOpenApi(actor)).get("paths"))
        .isEqualTo(EMBEDDED.call(new GetOpenApi(actor)).get("paths"));
    compared.add(GetOpenApi.class);
    RecordFilter filter =
        RecordFilter.ANY
            .on("shop.tab", ID)
            .withStatus(Status.COMMITTED)
            .between(Instant.EPOCH, null);
    same(new SearchRecords(actor, filter, null, 1));
    same(new GetCausalChain(actor, recordId));
    same(new GetInstanceHistory(actor, "shop.tab", ID, null, 1));
    sameRefusal(new GetSubject(actor, "shop.none", ID, null, 1));
    same(new ReplayRecords(actor, List.of(recordId), null));
    same(new ReadDomainEvents(actor, Instant.EPOCH.toString(), 0));
  }

  private void jobsAndEffects() {
    BulkRequest bulk = BulkRequest.of("shop.tab.identity.pay", "list", Map.of("amount", "1.10"));
    same(new PlanBulkJob(actor, bulk, null, 1));
    String job = finished(CLIENT.call(new StartBulkJob(actor, bulk.withKey("k"))));
    finished(CLIENT.call(new RunSchedule(actor, "shop.fee", "s")));
    same(new StartBulkJob(actor, bulk.withKey("k")));
    same(new RunSchedule(actor, "shop.fee", "s"));
    same(new GetBulkJob(actor, job));
    same(new ListBulkJobs(actor, "shop.fee", null, 1));
    same(new ListBulkResults(actor, job, false, null, 1));
    same(new ListSchedules(actor));
    same(new CancelBulkJob(actor, job));
    same(new ListEffects(actor, null, "mail", 9L, 1));
    sameRefusal(new ExplainEffect(actor, job));
    sameRefusal(new RetryEffect(actor, job));
    sameRefusal(new CancelEffect(actor, job));
  }

  private String finished(BulkJob job) {
    while (Json.text(CLIENT.call(new GetBulkJob(actor, job.jobId()))).contains("\"running\"")) {
      LockSupport.parkNanos(10_000_000);
    }
    return job.jobId();
  }

  private void administration() throws IOException {
    AnyValue program = AnyValue.of(Files.readString(TillServer.PROGRAM));
    same(new PlanDeployment(actor, program));
    same(new ApplyDeployment(actor, program, true, null, null));
    sameRefusal(new ApplyDeployment(actor, program, false, 9L, "k"));
    sameRefusal(new ApplyDeployment(actor, AnyValue.of("blueprint: ["), false, null, "k"));
    same(new GetDeployment(actor, 1L));
    same(new GetDeploymentProgress(actor));
    same(new ListDeployments(actor));
    same(new ListErasures(actor));
    same(new RaiseFormat(actor));
    same(new ListNodes(actor));
    same(new ListTenants(actor));
    Checkpoint checkpoint = CLIENT.call(new TakeCheckpoint(actor));
    compared.add(TakeCheckpoint.class);
    same(new VerifyLog(actor, checkpoint, null));
    sameRefusal(new StartVerification(Actor.of("ann", actor.tenant()), checkpoint, null));
    sameRefusal(new StartRebuild(actor, List.of("none")));
    sameRefusal(new StartRemoval(actor, "no such tenant"));
    sameRefusal(new StartMove(actor, "acme", "nowhere"));
    sameRefusal(new GetJob(actor, "none"));
  }

  private void clusters() {
    GraphSpec graph = GraphSpec.decode(SampleGraphs.sequence("work"));
    same(new Initialize(actor, "c", Initialize.VERSION));
    same(new PlanGraph(actor, "c", graph));
    sameRefusal(new ApplyGraph(actor, "c", graph, AnyValue.NULL, false, 7L, "k"));
    same(new GetCluster(actor, "c", null));
    same(new ListClusters(actor, "a", 1));
    same(new ListHistory(actor, "c", 0, 1));
    same(new ReadEvents(actor, "c", null, null, 1));
    sameRefusal(new GetSpec(actor, "c", 1L, null));
    sameRefusal(new GetSpec(actor, "c", null, "r"));
    sameRefusal(
        new UpdateRun(actor, "c", Map.of("a", "b"), Operational.LogLevel.DEBUG, true, 1, "k"));
    sameRefusal(new StopRun(actor, "c", Operational.StopMode.DRAIN, 1, "k"));
    sameRefusal(new RetryRun(actor, "c", 1, "k"));
    sameRefusal(new ResubmitRun(actor, "c", 1, "r", AnyValue.NULL, "k"));
    CLIENT.call(new DeleteCluster(actor, "c", 0, null, "k"));
    same(new DeleteCluster(actor, "c", 0, null, "k"));
  }

  @Test
  void decimalsStayExactAndARefusedActionIsARecord() {
    CLIENT.submit(pay(actor, ID, "1234567890123456.70")).join();

    assertThat(CLIENT.call(new RunQuery(actor, TABS)).rows().get(0).decimal("paid"))
        .isEqualTo(new BigDecimal("1234567890123456.70"));
    assertThat(CLIENT.call(pay(actor, ID, "-1")).error().code()).isEqualTo("RULE_FAILED");
  }

  @Test
  void aTokenOfAnyOtherActorIsRefusedBeforeTheRequestRuns() {
    var client = new DocketClient(TillServer.URL, any -> TOKENS.tokenFor(actor));

    for (Actor other :
        List.of(
            new Actor("ann", actor.tenant(), actor.roles(), Map.of()),
            new Actor(actor.id(), "other", actor.roles(), Map.of()),
            Actor.of(actor.id(), actor.tenant(), "clerk"),
            new Actor(actor.id(), actor.tenant(), actor.roles(), Map.of("site", "x")))) {
      Problem problem =
          catchThrowableOfType(RefusedException.class, () -> client.call(pay(other, ID, "1")))
              .problem();
      assertThat(problem.code()).isEqualTo("ACCESS_DENIED");
      assertThat(problem.details().object("actor").as(Actor.class)).isEqualTo(actor);
    }
    assertThat(paid(actor)).isEqualTo("0.00");
  }

  @Test
  void aFileStreamsBothWaysAndAReplacedOneIsNotTakenForIt() throws IOException {
    byte[] content = new byte[3_000_000];
    new Random(1).nextBytes(content);
    setScan(content);

    FileContent file = CLIENT.call(new FetchFile(actor, "shop.tab", "list", ID, "scan"));

    assertThat(List.of(file.name(), file.mediaType(), file.bytes(), file.sha256()))
        .containsExactly("é: 1+1?.png", "image/png", 3_000_000L, Sha256.hex(content));
    try (InputStream in = file.open()) {
      assertThat(in).hasBinaryContent(content);
    }
    content[0]++;
    setScan(content);
    try (InputStream in = file.open()) {
      assertThatThrownBy(in::readAllBytes).hasMessageContaining("replaced");
    }
  }

  @Test
  void anUploadWhoseContentBreaksFailsWithThatCause() {
    var broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("disk");
          }
        };

    assertThatThrownBy(() -> CLIENT.call(new UploadFile(actor, "a", "image/png", broken)))
        .isInstanceOf(UncheckedIOException.class)
        .hasRootCauseMessage("disk");
  }

  private void setScan(byte[] content) {
    var upload =
        new UploadFile(actor, "é: 1+1?.png", "image/png", new ByteArrayInputStream(content));
    Map<String, String> payload = Map.of("scan", CLIENT.call(upload).file());
    assertThat(
            CLIENT.call(execute(actor, ActionCommand.of("shop.tab.update", ID, payload))).error())
        .isNull();
  }

  private void same(Request<?> request) {
    compared.add(request.getClass());
    assertThat(stable(CLIENT.call(request)))
        .as("%s", request)
        .isEqualTo(stable(EMBEDDED.call(request)));
  }

  private void sameRefusal(Request<?> request) {
    compared.add(request.getClass());
    Problem embedded =
        catchThrowableOfType(RefusedException.class, () -> EMBEDDED.call(request)).problem();
    Problem remote = refusal(request);
    assertThat(remote.metadata()).as("%s", request).containsKey("errorId");
    assertThat(remote)
        .as("%s", request)
        .usingRecursiveComparison()
        .ignoringFields("metadata")
        .isEqualTo(embedded);
  }

  private static Problem refusal(Request<?> request) {
    return catchThrowableOfType(RefusedException.class, () -> CLIENT.call(request)).problem();
  }

  /** Each dry run is a record of its own. */
  private static String stable(Object answer) {
    String json = Json.text(answer);
    return answer instanceof Plan
        ? json.replaceAll("\"(recordId|errorId|correlationId|at|position)\":[^,}]+", "")
        : json;
  }
}
