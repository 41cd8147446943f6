package dev.docket.query;

import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a query as {@link QueryReader} reads it. */
final class QueryWriter {
  private QueryWriter() {}

  static ObjectNode write(QueryRequest request) {
    ObjectNode json =
        Json.object().put("entity", request.entity()).put("projection", request.projection());
    request.select().forEach(field -> json.withArrayProperty("select").add(field));
    if (request.search() != null) {
      json.put("search", request.search());
    }
    if (request.filter() != null) {
      json.set("filter", write(request.filter()));
    }
    for (Sort key : request.sort()) {
      json.withArrayProperty("sort")
          .addObject()
          .put("field", key.field())
          .put("dir", key.descending() ? "desc" : "asc");
    }
    json.set("page", Json.tree(request.page()));
    if (request.group() != null) {
      json.set("group", write(request.group()));
    }
    if (request.asOf() != null) {
      json.set("asOf", Json.tree(request.asOf()));
    }
    return request.context() == null ? json : json.set("context", request.context());
  }

  private static ObjectNode write(Filter filter) {
    if (filter instanceof Filter.And and) {
      return connect("and", and.parts());
    }
    if (filter instanceof Filter.Or or) {
      return connect("or", or.parts());
    }
    if (filter instanceof Filter.Not not) {
      return Json.object().set("not", write(not.inner()));
    }
    var test = (Filter.Test) filter;
    return Json.object()
        .put("field", test.field())
        .put("op", test.operator().wireName())
        .set("value", test.value());
  }

  private static ObjectNode connect(String connective, List<Filter> parts) {
    return Json.object()
        .set(connective, Json.array().addAll(parts.stream().map(QueryWriter::write).toList()));
  }

  private static ObjectNode write(Grouping group) {
    ObjectNode json = Json.object().set("by", FieldValues.write(group.by()));
    ArrayNode aggregates = json.putArray("aggregates");
    for (Aggregate aggregate : group.aggregates()) {
      aggregates
          .addObject()
          .put("fn", aggregate.kind().wireName())
          .put("field", aggregate.field())
          .put("as", aggregate.as());
    }
    return json;
  }
}
