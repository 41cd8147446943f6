package dev.docket.fuzz;

import static dev.docket.fuzz.FuzzTarget.require;
import static dev.docket.fuzz.SeedCorpus.ACTOR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.action.Status;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.table.SearchText;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.web.http.JsonBodyParser;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The targets that send a request to a Docket in memory. */
final class RequestReaders {
  private static final QueryRequest MEMBERS = QueryRequest.of("desk.member", "list");

  /** Each is a field of a member, named after its type. */
  private static final List<String> TYPES =
      List.of("date", "timestamp", "decimal", "integer", "boolean");

  private RequestReaders() {}

  static boolean query(byte[] input) {
    var request = QueryRequest.read(JsonBodyParser.parse(input));
    Json.bytes(SeedCorpus.docket().call(new RunQuery(ACTOR, request)));
    return true;
  }

  /** The input is a cursor's keys. Its digest needs no secret, so it is made right here. */
  static boolean cursor(byte[] input) {
    QueryRequest request = MEMBERS.sortedBy(TYPES.stream().map(Sort::asc).toArray(Sort[]::new));
    ObjectNode query = request.toJson().remove(List.of("select", "include", "sort", "page"));
    query.put("tenant", ACTOR.tenant()).put("locale", "und").put("timeZone", "Z");
    ArrayNode order = query.putArray("order");
    Stream.concat(TYPES.stream(), Stream.of("id"))
        .forEach(key -> order.add(key).add(false).add(key.equals("id") ? "string" : key));
    String keys = Base64.getUrlEncoder().withoutPadding().encodeToString(input);
    String digest = CanonicalJson.digest(Json.array().add(query).add(keys)).substring(0, 24);
    Json.bytes(SeedCorpus.desk().call(new RunQuery(ACTOR, request.after(digest + keys))));
    return true;
  }

  /** The input is a name, a bar and a search. The index must find what reading the name finds. */
  static boolean search(byte[] input) {
    String[] parts = (new String(input, UTF_8) + "|").split("\\|", -1);
    Actor actor = Actor.of("fay", UUID.randomUUID().toString(), "teller");
    var create = ActionCommand.of("desk.member.create", "m", Map.of("name", parts[0]));
    if (SeedCorpus.desk().call(new ExecuteActions(actor, ActionRequest.of(create))).status()
        != Status.COMMITTED) {
      return false;
    }
    long found = SeedCorpus.desk().call(new RunQuery(actor, MEMBERS.searching(parts[1]))).total();
    String name = String.join(" ", SearchText.words(parts[0]));
    require(found == (SearchText.words(parts[1]).stream().allMatch(name::contains) ? 1 : 0), found);
    return true;
  }

  static boolean action(byte[] input) {
    ActionRequest request = ActionRequestReader.read(JsonBodyParser.parse(input));
    Json.bytes(SeedCorpus.docket().call(new PlanActions(ACTOR, request)));
    ActionRecord record = SeedCorpus.docket().call(new ExecuteActions(ACTOR, request));
    require(
        record.status() != Status.FAILED || record.error().is(ErrorCode.BUDGET_EXCEEDED), record);
    Json.bytes(SeedCorpus.docket().call(new ExplainRecord(ACTOR, record.recordId())));
    return record.status() == Status.COMMITTED;
  }

  static boolean rpc(byte[] input) {
    Optional<Integer> error =
        Faults.await(
                new ClusterMethods(SeedCorpus.docket())
                    .answerOnce(ACTOR, "main", RpcMessage.parse(input)))
            .map(answer -> answer.at("/error/code"))
            .filter(JsonNode::isNumber)
            .map(JsonNode::asInt);
    require(!error.equals(Optional.of(RpcError.INTERNAL_ERROR.number())), error);
    return error.isEmpty();
  }
}
