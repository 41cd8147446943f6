package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.identity.Caller;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.ServerCapacity;
import dev.docket.internal.web.stream.EventStreams;
import dev.docket.internal.web.stream.QueryEventSource;
import dev.docket.query.QueryRequest;
import dev.docket.query.WatchQuery;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Streams a query's answer, and each later one that differs, as server-sent events. */
@RestController
record LiveQueryRoute(Docket docket, EventStreams streams, ServerCapacity capacity) {
  @PostMapping("/query/live")
  void follow(
      Caller caller, @Body JsonNode body, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    UrlParameters.allowOnly(request);
    WatchQuery.Opened opened = docket.call(new WatchQuery(caller.actor(), QueryRequest.read(body)));
    streams.serve(
        caller, new QueryEventSource(caller.actor(), opened, capacity), request, response);
  }
}
