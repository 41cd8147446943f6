package dev.docket.format;

import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.admission.ListHistory;
import dev.docket.api.Docket;
import dev.docket.effect.ListEffects;
import dev.docket.fixtures.ClusterClient;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import tools.jackson.databind.JsonNode;

/** Something that a sample log was asked when it was written, with the answer that it gave. */
record RecordedQuery(String kind, JsonNode about, JsonNode answer) {
  static final String TENANT = "tenant/1";
  static final Actor READER = Actor.of("reader", TENANT, "clerk", Roles.AUDITOR, Roles.OPERATOR);

  static RecordedQuery ask(Docket docket, String kind, JsonNode about) {
    Object answer =
        switch (kind) {
          case "query" -> docket.call(new RunQuery(READER, QueryRequest.read(about)));
          case "explain" -> docket.call(new ExplainRecord(READER, about.asString()));
          case "repeat" -> docket.call(new ExecuteActions(READER, ActionRequestReader.read(about)));
          case "effects" -> docket.call(ListEffects.of(READER, null));
          case "history" -> docket.call(new ListHistory(READER, about.asString(), 0, 100));
          case "cluster" -> new ClusterClient(docket, READER, about.asString()).get();
          default -> throw new IllegalArgumentException(kind);
        };
    return new RecordedQuery(kind, about, Json.parse(Json.text(answer)));
  }
}
