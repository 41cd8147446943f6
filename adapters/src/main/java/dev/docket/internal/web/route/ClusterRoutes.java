package dev.docket.internal.web.route;

import dev.docket.admission.GetSpec;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
import dev.docket.admission.ReadEvents;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.web.http.Body;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Serves the cluster protocol, one JSON-RPC message per POST, and a cluster's history. */
@RestController
record ClusterRoutes(Docket docket) {
  private static final String DEFAULT_PAGE = "50";

  @PostMapping("/clusters/{name}")
  ResponseEntity<JsonNode> call(
      Actor actor,
      @PathVariable String name,
      @Body(maxBytes = RpcMessage.MAX_BYTES) byte[] body,
      HttpServletRequest http) {
    RpcMessage message = RpcMessage.parse(body);
    return RpcExchange.answer(
            docket,
            http,
            target -> Faults.await(new ClusterMethods(target).answerOnce(actor, name, message)))
        .map(ResponseEntity::ok)
        .orElseGet(() -> ResponseEntity.noContent().build());
  }

  @GetMapping("/clusters")
  ListClusters.Page clusters(
      Actor actor,
      @RequestParam(required = false) @Nullable String after,
      @RequestParam(defaultValue = DEFAULT_PAGE) int limit) {
    return docket.call(new ListClusters(actor, after, limit));
  }

  @GetMapping("/clusters/{name}/history")
  ListHistory.Page history(
      Actor actor,
      @PathVariable String name,
      @RequestParam(defaultValue = "0") long after,
      @RequestParam(defaultValue = DEFAULT_PAGE) int limit,
      @RequestParam(defaultValue = "false") boolean newestFirst) {
    return docket.call(new ListHistory(actor, name, after, limit, newestFirst));
  }

  @GetMapping("/clusters/{name}/generations/{generation}")
  GetSpec.Result specOfGeneration(
      Actor actor, @PathVariable String name, @PathVariable long generation) {
    return docket.call(new GetSpec(actor, name, generation, null));
  }

  @GetMapping("/clusters/{name}/runs/{runId}")
  GetSpec.Result specOfRun(Actor actor, @PathVariable String name, @PathVariable String runId) {
    return docket.call(new GetSpec(actor, name, null, runId));
  }

  @GetMapping("/clusters/{name}/events")
  ReadEvents.Page events(
      Actor actor,
      @PathVariable String name,
      @RequestParam(required = false) @Nullable String runId,
      @RequestParam(required = false) @Nullable String fromCursor,
      @RequestParam(defaultValue = DEFAULT_PAGE) int limit) {
    return docket.call(new ReadEvents(actor, name, runId, fromCursor, limit));
  }
}
