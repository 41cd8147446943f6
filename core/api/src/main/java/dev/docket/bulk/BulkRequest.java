package dev.docket.bulk;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.RequestMembers;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One action for each instance that a projection shows the caller and that meets a filter. Start
 * with {@link #of}, or {@link #read} one from JSON.
 *
 * @param projection of the action's entity
 * @param resume whether the key's job goes on, if it was cancelled or has failed
 */
public record BulkRequest(
    String action,
    Values payload,
    String projection,
    @Nullable Filter filter,
    @Nullable String search,
    @Nullable String idempotencyKey,
    boolean resume) {

  public static BulkRequest of(String action, String projection, Map<String, ?> payload) {
    return new BulkRequest(action, Values.of(payload), projection, null, null, null, false);
  }

  /** Refuses with {@code REQUEST_INVALID}, or {@code QUERY_INVALID} for the filter and search. */
  public static BulkRequest read(JsonNode json) {
    var request =
        RequestMembers.of(
            "",
            json,
            "action",
            "payload",
            "projection",
            "filter",
            "search",
            "idempotencyKey",
            "resume");
    ObjectNode query =
        Json.object().put("entity", "").put("projection", request.requiredText("projection"));
    query.set("filter", request.get("filter")).set("search", request.get("search"));
    QueryRequest selection = QueryRequest.read(query);
    return new BulkRequest(
        request.requiredText("action"),
        Values.of(request.anyObject("payload")),
        selection.projection(),
        selection.filter(),
        selection.search(),
        request.text("idempotencyKey"),
        request.flag("resume"));
  }

  /** The form that {@link #read} takes. */
  public ObjectNode toJson() {
    return selection("")
        .toJson()
        .remove(List.of("entity", "page"))
        .put("action", action)
        .put("idempotencyKey", idempotencyKey)
        .put("resume", resume)
        .set("payload", Json.tree(payload));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static BulkRequest from(Values wire) {
    return read(Json.tree(wire));
  }

  @JsonValue
  public Values toValues() {
    return Values.of(toJson());
  }

  /** The query for the instances that it selects, given the action's entity. */
  public QueryRequest selection(String entity) {
    QueryRequest query = QueryRequest.of(entity, projection);
    query = filter == null ? query : query.where(filter);
    return search == null ? query : query.searching(search);
  }

  public BulkRequest where(Filter condition) {
    return new BulkRequest(action, payload, projection, condition, search, idempotencyKey, resume);
  }

  public BulkRequest withKey(String key) {
    return new BulkRequest(action, payload, projection, filter, search, key, resume);
  }

  public BulkRequest resuming() {
    return new BulkRequest(action, payload, projection, filter, search, idempotencyKey, true);
  }
}
