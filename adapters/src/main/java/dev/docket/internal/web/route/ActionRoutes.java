package dev.docket.internal.web.route;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.action.GetOrigins;
import dev.docket.action.PlanActions;
import dev.docket.action.PreflightActions;
import dev.docket.action.RecordExplanation;
import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.DocketHeaders;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The action lifecycle: plan, preflight, execute and explain. */
@RestController
record ActionRoutes(Docket docket) {
  static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  @PostMapping("/actions/plan")
  Plan plan(
      Actor actor, @Body(maxBytes = Body.LARGE_BYTES) JsonNode body, HttpServletRequest http) {
    return docket.call(new PlanActions(actor, withHeaders(ActionRequestReader.read(body), http)));
  }

  @PostMapping("/actions/preflight")
  Plan preflight(
      Actor actor, @Body(maxBytes = Body.LARGE_BYTES) JsonNode body, HttpServletRequest http) {
    return docket.call(
        new PreflightActions(actor, withHeaders(ActionRequestReader.read(body), http)));
  }

  @PostMapping("/actions/execute")
  ResponseEntity<ActionRecord> execute(
      Actor actor, @Body(maxBytes = Body.LARGE_BYTES) JsonNode body, HttpServletRequest http) {
    return execute(actor, ActionRequestReader.read(body), http);
  }

  /**
   * Responds with the record. If the record holds an error, the response has that error's status.
   */
  ResponseEntity<ActionRecord> execute(
      Actor actor, ActionRequest request, HttpServletRequest http) {
    ActionRecord record = docket.call(new ExecuteActions(actor, withHeaders(request, http)));
    Problem error = record.error();
    int status = error == null ? 200 : error.status();
    return ResponseEntity.status(status)
        .headers(headers -> headers.setAll(DocketHeaders.forStatus(status)))
        .body(record);
  }

  @GetMapping("/actions/records/{recordId}/explain")
  RecordExplanation explain(Actor actor, @PathVariable String recordId) {
    return docket.call(new ExplainRecord(actor, recordId));
  }

  @GetMapping("/actions/records/{recordId}/evidence/{sha256}")
  void evidence(
      Actor actor,
      @PathVariable String recordId,
      @PathVariable String sha256,
      HttpServletResponse response)
      throws IOException {
    FetchEvidence.Document document = docket.call(new FetchEvidence(actor, recordId, sha256));
    Downloads.send(
        response,
        document.name(),
        document.mediaType(),
        document.content().length,
        new ByteArrayInputStream(document.content()));
  }

  /** With the exact name and media type, which a download's headers cannot hold. */
  @GetMapping("/actions/records/{recordId}/evidence/{sha256}/json")
  FetchEvidence.Document evidenceAsJson(
      Actor actor, @PathVariable String recordId, @PathVariable String sha256) {
    return docket.call(new FetchEvidence(actor, recordId, sha256));
  }

  /** Tells a bulk load which of its rows exist, and whether its own file created them. */
  @PostMapping("/origins")
  GetOrigins.Answer origins(Actor actor, @Body ObjectNode body) {
    return docket.call(ActionRequestReader.readOrigins(actor, body));
  }

  /** Takes the idempotency key, lineage and source from HTTP where the body has none. */
  private static ActionRequest withHeaders(ActionRequest sent, HttpServletRequest http) {
    ActionRequest request = sent.source() == null ? sent.withSource("http") : sent;
    String key = idempotencyKey(sent.idempotencyKey(), http);
    if (key != null) {
      request = request.withKey(key);
    }
    return request.withLineage(sent.lineage().orElse(DocketHeaders.lineage(http)));
  }

  /** The key in the body or the header. It refuses two that differ. */
  static @Nullable String idempotencyKey(@Nullable String inBody, HttpServletRequest http) {
    String key = DocketHeaders.text(http, IDEMPOTENCY_KEY);
    if (key != null && inBody != null && !key.equals(inBody)) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The " + IDEMPOTENCY_KEY + " header and the body's idempotencyKey differ.");
    }
    return key == null ? inBody : key;
  }
}
