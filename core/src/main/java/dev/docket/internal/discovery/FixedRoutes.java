package dev.docket.internal.discovery;

import dev.docket.action.ActionRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.GetOrigins;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.admission.GetSpec;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
import dev.docket.admission.ReadEvents;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetSubject;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.ListSchedules;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.discovery.Manifest;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.explanation.Plan;
import dev.docket.file.UploadFile;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.ListNodes;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.RaiseFormat;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.query.QueryRecord;
import dev.docket.typed.FileInfo;
import dev.docket.value.Values;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists the routes that every Docket has. A schema that is named by a string is in {@code
 * openapi.yaml}. A test holds the list to the routes that are served.
 *
 * @param tag the group that this instance adds routes to
 */
record FixedRoutes(ObjectNode document, String tag) {
  private static final String EVENTS = "text/event-stream";
  private static final String LINES = "application/x-ndjson";

  static void addTo(ObjectNode document) {
    group(document, "Discovery").discovery();
    group(document, "Actions").actions();
    group(document, "Queries").queries();
    group(document, "Files").files();
    group(document, "Effects").effects();
    group(document, "Jobs").jobs();
    group(document, "Audit").audit();
    group(document, "Admin").admin();
    group(document, "Admission").admission();
  }

  private void discovery() {
    get("/manifest", "manifest", "The program's whole catalog").answers(Manifest.class);
    post("/capabilities", "capabilities", "What the caller may use, of all or of one instance")
        .body("CapabilitiesRequest", false)
        .answers(Manifest.class);
    get("/openapi.json", "openapi", "This document").answers(Values.class);
    get("/adapters", "adapters", "The installed adapters").answers(Installed.class);
    post("/mcp", "mcp", "Send a message of the Model Context Protocol")
        .body("RpcRequest")
        .answers("RpcResponse")
        .withoutContent(202, "A notification was taken.");
  }

  private void actions() {
    post("/actions/plan", "plan", "List what a request would do, and change no instance")
        .body("ActionRequest")
        .answers(Plan.class);
    post("/actions/preflight", "preflight", "Check a request, and change no instance")
        .body("ActionRequest")
        .answers(Plan.class);
    post("/actions/execute", "execute", "Decide a request and commit it")
        .parameters("idempotencyKey")
        .body("ActionRequest")
        .answers(ActionRecord.class);
    get("/actions/records/{recordId}/explain", "explain", "Why a request came out as it did")
        .answers(RecordExplanation.class);
    get("/actions/records/{recordId}/evidence/{sha256}", "evidence", "A record's document")
        .streams("*/*", "The document as it was sent.");
    get(
            "/actions/records/{recordId}/evidence/{sha256}/json",
            "evidenceAsJson",
            "A record's document, in base64")
        .answers(FetchEvidence.Document.class);
    post("/origins", "origins", "Which ids are used, and whether one file's load used them")
        .body("OriginsRequest")
        .answers(GetOrigins.Answer.class);
  }

  private void queries() {
    post("/query", "query", "Read a projection").body("QueryRequest").answers(QueryRecord.class);
    post("/query/live", "followQuery", "Read a projection, and again whenever the answer changes")
        .body("QueryRequest")
        .streams(
            EVENTS, "The data of an answer event is a QueryRecord, and of an error a Failure.");
    post("/query/export", "exportQuery", "Read every page of a query, as of one moment")
        .query(Long.class, "rows")
        .body("QueryRequest")
        .streams(LINES, "A QueryRecord on each line.");
  }

  private void files() {
    Operation upload = post("/files", "uploadFile", "Store a file, to send it as an input's value");
    upload.parameter("name", "query", Json.object().put("type", "string")).put("required", true);
    upload.parameters("idempotencyKey").binaryBody().answers(UploadFile.Upload.class);
    get("/files/{entity}/{projection}/{id}/{field}", "fetchFile", "The file in a field of a row")
        .query(String.class, "asOf")
        .streams("*/*", "The file as it was uploaded.");
    get("/files/{entity}/{projection}/{id}/{field}/info", "fileInfo", "A file, without its content")
        .query(String.class, "asOf")
        .answers(FileInfo.class);
  }

  private void effects() {
    get("/effects", "listEffects", "The tenant's effects")
        .query(EffectStatus.class, "status")
        .query(String.class, "target")
        .query(Long.class, "before")
        .parameters("limit")
        .answers(ListEffects.Page.class);
    get("/effects/{effectId}", "explainEffect", "An effect and its attempts")
        .answers(RecordExplanation.Effect.class);
    post("/effects/{effectId}/retry", "retryEffect", "Try an effect again")
        .answers(EffectSummary.class);
    post("/effects/{effectId}/cancel", "cancelEffect", "Cancel an effect")
        .answers(EffectSummary.class);
    get("/realtime", "realtime", "Follow what realtime effects publish")
        .query(String.class, "channel")
        .parameters("lastEventId")
        .streams(EVENTS, "An event for each broadcast.");
    get("/events", "readDomainEvents", "The tenant's domain events, in order")
        .query(String.class, "after")
        .parameters("limit")
        .answers(ReadDomainEvents.Page.class);
    get("/events/live", "followDomainEvents", "Follow the tenant's domain events")
        .query(String.class, "after")
        .parameters("lastEventId")
        .streams(EVENTS, "An event for each domain event.");
  }

  private void jobs() {
    post("/jobs", "startJob", "Send one action to each instance that a filter selects")
        .parameters("idempotencyKey")
        .body("BulkRequest")
        .answers(202, "Started.", BulkJob.class);
    post("/jobs/plan", "planJob", "Decide a page of a job's instances, and change none")
        .query(String.class, "after")
        .parameters("limit")
        .body("BulkRequest")
        .answers(PlanBulkJob.Page.class);
    get("/jobs", "listJobs", "The jobs that the caller may see")
        .query(String.class, "schedule")
        .query(Long.class, "before")
        .parameters("limit")
        .answers(ListBulkJobs.Page.class);
    get("/jobs/{jobId}", "jobProgress", "A job's progress").answers(BulkJob.class);
    get("/jobs/{jobId}/results", "jobResults", "What became of each of a job's instances")
        .query(Boolean.class, "refusedOnly")
        .query(Long.class, "after")
        .parameters("limit")
        .answers(ListBulkResults.Page.class);
    post("/jobs/{jobId}/cancel", "cancelJob", "Stop a job").answers(BulkJob.class);
    get("/schedules", "listSchedules", "The schedules, with their last and next firings")
        .answers(ListSchedules.Answer.class);
    post("/schedules/{schedule}/run", "runSchedule", "Run a schedule now, in the caller's tenant")
        .parameters("idempotencyKey")
        .answers(202, "Started.", BulkJob.class);
  }

  private void audit() {
    get("/audit/records", "searchRecords", "Search the tenant's records")
        .query(String.class, "actor", "action", "entity", "id", "correlationId", "causationId")
        .query(Status.class, "status")
        .query(Instant.class, "from", "to")
        .parameters("after", "limit")
        .answers(SearchRecords.Page.class);
    get("/audit/records/{recordId}/chain", "causalChain", "A record's causes and consequences")
        .answers(GetCausalChain.Chain.class);
    get("/audit/instances/{entity}/{id}", "instanceHistory", "Every change to an instance")
        .parameters("after", "limit")
        .answers(GetInstanceHistory.Page.class);
    get("/audit/subjects/{entity}/{id}", "subject", "Everything personal about a subject")
        .parameters("after", "limit")
        .answers(GetSubject.Report.class);
    post("/audit/replay", "replay", "Decide records again, under their program or another")
        .body("ReplayRequest", false)
        .answers(ReplayReport.class);
  }

  private void admin() {
    get("/health", "health", "Whether Docket can serve requests").anonymous().answers("Health");
    get("/metrics", "metrics", "The node's meters").streams("text/plain", "Prometheus's format.");
    post("/deployment", "deployment", "Plan, apply or list deployments")
        .body("RpcRequest")
        .answers("RpcResponse");
    post("/admin/verify", "verify", "Verify the log and the tables")
        .body("VerifyRequest", false)
        .answers(Verification.class);
    post("/admin/checkpoint", "checkpoint", "Sign the log's end").answers(Checkpoint.class);
    get("/admin/tenants", "listTenants", "Every tenant and its log")
        .answers(ListTenants.Answer.class);
    get("/admin/nodes", "listNodes", "The live nodes, and which of them writes each log")
        .answers(ListNodes.Answer.class);
    post("/admin/upgrade", "raiseFormat", "End a rolling upgrade")
        .answers(RaiseFormat.Result.class);
    get("/admin/erasures", "listErasures", "Every erasure").answers(ListErasures.Answer.class);
    post("/admin/jobs/verify", "startVerification", "Start a verification")
        .body("VerifyRequest", false)
        .answers(202, "Started.", Job.class);
    post("/admin/jobs/rebuild", "startRebuild", "Start to rebuild read models")
        .body("RebuildRequest")
        .answers(202, "Started.", Job.class);
    post("/admin/jobs/remove", "startRemoval", "Start to remove a tenant for good")
        .body("RemovalRequest")
        .answers(202, "Started. The tenant is refused from now on.", Job.class);
    post("/admin/jobs/move", "startMove", "Start to move a tenant to another log")
        .body("MoveRequest")
        .answers(202, "Started.", Job.class);
    get("/admin/jobs/{jobId}", "job", "A job's progress or result").answers(Job.class);
    get("/admin/export", "exportLog", "Export the log").streams(LINES, "The export.");
    get("/admin/export/tenant", "exportTenant", "Export one tenant")
        .parameters("tenantName")
        .streams(LINES, "The export.");
  }

  private void admission() {
    get("/clusters", "listClusters", "The tenant's clusters")
        .parameters("after", "limit")
        .answers(ListClusters.Page.class);
    post("/clusters/{name}", "callCluster", "Send one message of the cluster protocol")
        .body("RpcRequest")
        .answers("RpcResponse")
        .withoutContent(204, "A notification was taken.");
    get("/clusters/{name}", "connectCluster", "Speak the cluster protocol on a WebSocket")
        .withoutContent(101, "The connection is a WebSocket.");
    get("/clusters/{name}/history", "clusterHistory", "What a cluster has accepted")
        .query(Long.class, "after")
        .query(Boolean.class, "newestFirst")
        .parameters("limit")
        .answers(ListHistory.Page.class);
    get("/clusters/{name}/generations/{generation}", "generationSpec", "A generation's graph")
        .answers(GetSpec.Result.class);
    get("/clusters/{name}/runs/{runId}", "runSpec", "A run's graph").answers(GetSpec.Result.class);
    get("/clusters/{name}/events", "runEvents", "A run's events")
        .query(String.class, "runId", "fromCursor")
        .parameters("limit")
        .answers(ReadEvents.Page.class);
  }

  private static FixedRoutes group(ObjectNode document, String tag) {
    document.withArrayProperty("tags").addObject().put("name", tag);
    return new FixedRoutes(document, tag);
  }

  private Operation get(String path, String id, String summary) {
    return new Operation(document, "get", path, tag, id).summary(summary);
  }

  private Operation post(String path, String id, String summary) {
    return new Operation(document, "post", path, tag, id).summary(summary);
  }
}
