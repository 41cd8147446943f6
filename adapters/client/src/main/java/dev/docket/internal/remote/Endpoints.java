package dev.docket.internal.remote;

import static java.util.Map.entry;

import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.GetOrigins;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.Cancellable;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.GetCluster;
import dev.docket.admission.GetSpec;
import dev.docket.admission.Initialize;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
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
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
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
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.effect.RetryEffect;
import dev.docket.error.ErrorCode;
import dev.docket.file.FetchFile;
import dev.docket.file.UploadFile;
import dev.docket.inbound.ReceiveMessage;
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
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import java.util.Map;
import java.util.Set;

/** The route of each public request, or the reason why it has none. */
public final class Endpoints {
  private static final String DEPLOYMENT = "/deployment";
  private static final String CLUSTER = "/clusters/{cluster}";

  private static final Map<Class<?>, Endpoint> BY_TYPE =
      Map.ofEntries(
          entry(GetManifest.class, get("/manifest")),
          entry(GetCapabilities.class, post("/capabilities")),
          entry(GetOpenApi.class, get("/openapi.json")),
          entry(PlanActions.class, postRequest("/actions/plan")),
          entry(PreflightActions.class, postRequest("/actions/preflight")),
          entry(ExecuteActions.class, postRequest("/actions/execute").withKey()),
          entry(ExplainRecord.class, get("/actions/records/{recordId}/explain")),
          entry(FetchEvidence.class, get("/actions/records/{recordId}/evidence/{sha256}/json")),
          entry(GetOrigins.class, post("/origins")),
          entry(RunQuery.class, postRequest("/query")),
          entry(WatchQuery.class, postRequest("/query/live")),
          entry(UploadFile.class, post("/files")),
          entry(FetchFile.class, get("/files/{entity}/{projection}/{id}/{field}")),
          entry(ListEffects.class, get("/effects")),
          entry(ExplainEffect.class, get("/effects/{effectId}")),
          entry(RetryEffect.class, post("/effects/{effectId}/retry")),
          entry(CancelEffect.class, post("/effects/{effectId}/cancel")),
          entry(ReadDomainEvents.class, get("/events")),
          entry(StartBulkJob.class, postRequest("/jobs").withKey()),
          entry(PlanBulkJob.class, postRequest("/jobs/plan")),
          entry(ListBulkJobs.class, get("/jobs")),
          entry(GetBulkJob.class, get("/jobs/{jobId}")),
          entry(ListBulkResults.class, get("/jobs/{jobId}/results")),
          entry(CancelBulkJob.class, post("/jobs/{jobId}/cancel")),
          entry(ListSchedules.class, get("/schedules")),
          entry(RunSchedule.class, post("/schedules/{name}/run").withKey()),
          entry(SearchRecords.class, get("/audit/records")),
          entry(GetCausalChain.class, get("/audit/records/{recordId}/chain")),
          entry(GetInstanceHistory.class, get("/audit/instances/{entity}/{id}")),
          entry(GetSubject.class, get("/audit/subjects/{entity}/{id}")),
          entry(ReplayRecords.class, post("/audit/replay")),
          entry(PlanDeployment.class, rpc(DEPLOYMENT, "plan")),
          entry(ApplyDeployment.class, rpc(DEPLOYMENT, "apply").withKey()),
          entry(GetDeployment.class, rpc(DEPLOYMENT, "get")),
          entry(GetDeploymentProgress.class, rpc(DEPLOYMENT, "progress")),
          entry(ListDeployments.class, rpc(DEPLOYMENT, "history")),
          entry(VerifyLog.class, post("/admin/verify")),
          entry(TakeCheckpoint.class, post("/admin/checkpoint")),
          entry(ListNodes.class, get("/admin/nodes")),
          entry(ListTenants.class, get("/admin/tenants")),
          entry(RaiseFormat.class, post("/admin/upgrade")),
          entry(ListErasures.class, get("/admin/erasures")),
          entry(StartVerification.class, post("/admin/jobs/verify")),
          entry(StartRebuild.class, post("/admin/jobs/rebuild")),
          entry(StartRemoval.class, post("/admin/jobs/remove")),
          entry(StartMove.class, post("/admin/jobs/move")),
          entry(GetJob.class, get("/admin/jobs/{jobId}")),
          entry(ListClusters.class, get("/clusters")),
          entry(ListHistory.class, get(CLUSTER + "/history")),
          entry(ReadEvents.class, get(CLUSTER + "/events")),
          entry(GetSpec.class, get(CLUSTER + "/runs/{runId}")),
          entry(Initialize.class, rpc(CLUSTER, "initialize")),
          entry(GetCluster.class, rpc(CLUSTER, "get")),
          entry(PlanGraph.class, rpc(CLUSTER, "plan")),
          entry(ApplyGraph.class, rpc(CLUSTER, "apply").withKey()),
          entry(UpdateRun.class, rpc(CLUSTER, "update").withKey()),
          entry(StopRun.class, rpc(CLUSTER, "stop").withKey()),
          entry(RetryRun.class, rpc(CLUSTER, "retry").withKey()),
          entry(ResubmitRun.class, rpc(CLUSTER, "resubmit").withKey()),
          entry(DeleteCluster.class, rpc(CLUSTER, "delete").withKey()));

  private static final Map<Class<?>, String> REFUSED =
      Map.of(
          ReceiveMessage.class, "A webhook's sender posts its message to the server itself.",
          ReadBroadcasts.class, "Follow GET /realtime, or send ReadDomainEvents.",
          WatchRun.class, "It needs a WebSocket. Send ReadEvents.",
          Cancellable.class, "Send the command that it wraps.");

  private Endpoints() {}

  public static Set<Class<?>> requestTypes() {
    return BY_TYPE.keySet();
  }

  public static Set<Class<?>> refusedTypes() {
    return REFUSED.keySet();
  }

  static Endpoint of(Request<?> request) {
    Class<?> type = request.getClass();
    Endpoint endpoint = BY_TYPE.get(type);
    if (endpoint == null) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "%s cannot be sent over HTTP. %s"
              .formatted(
                  type.getSimpleName(),
                  REFUSED.getOrDefault(type, "This client does not know it.")));
    }
    return request instanceof GetSpec spec && spec.runId() == null
        ? get(CLUSTER + "/generations/{generation}")
        : endpoint;
  }

  private static Endpoint get(String path) {
    return new Endpoint(Endpoint.Form.GET, path, null, false);
  }

  private static Endpoint post(String path) {
    return new Endpoint(Endpoint.Form.POST, path, null, false);
  }

  private static Endpoint postRequest(String path) {
    return new Endpoint(Endpoint.Form.POST_REQUEST, path, null, false);
  }

  private static Endpoint rpc(String path, String method) {
    return new Endpoint(Endpoint.Form.RPC, path, method, false);
  }
}
