package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.web.http.Body;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Runs a query against a projection. */
@RestController
record QueryRoute(Docket docket) {

  @PostMapping("/query")
  QueryRecord query(Actor actor, @Body JsonNode body) {
    return docket.call(new RunQuery(actor, QueryRequest.read(body)));
  }
}
