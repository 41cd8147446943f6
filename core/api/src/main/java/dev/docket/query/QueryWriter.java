package dev.docket.query;

import dev.docket.internal.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a query as {@link QueryReader} reads it. */
final class QueryWriter {
  private QueryWriter() {}

  static ObjectNode write(QueryRequest request) {
    ObjectNode json =
        Json.object().put("entity", request.entity()).put("projection", request.projection());
    writeRows(json, request.select(), request.filter(), request.sort(), request.include());
    if (request.search() != null) {
      json.put("search", request.search());
    }
    json.set("page", Json.tree(request.page()));
    if (request.group() != null) {
      json.set("group", write(request.group()));
    }
    if (request.asOf() != null) {
      json.set("asOf", Json.tree(request.asOf()));
    }
    return request.context() == null ? json : json.set("context", Json.tree(request.context()));
  }

  /** Writes what a query and an include both have. */
  private static void writeRows(
      ObjectNode json,
      List<String> select,
      @Nullable Filter filter,
      List<Sort> sort,
      List<Include> includes) {
    select.forEach(field -> json.withArrayProperty("select").add(field));
    setFilter(json, "filter", filter);
    for (Sort key : sort) {
      json.withArrayProperty("sort")
          .addObject()
          .put("field", key.field())
          .put("dir", key.descending() ? "desc" : "asc");
    }
    for (Include include : includes) {
      ObjectNode nested =
          json.withArrayProperty("include")
              .addObject()
              .put("collection", include.collection())
              .put("projection", include.projection())
              .put("limit", include.limit());
      writeRows(nested, include.select(), include.filter(), include.sort(), include.include());
    }
  }

  private static ObjectNode setFilter(ObjectNode json, String name, @Nullable Filter filter) {
    return filter == null ? json : json.set(name, write(filter));
  }

  private static ObjectNode write(Filter filter) {
    if (filter instanceof Filter.Any any) {
      ObjectNode json =
          Json.object().put("any", any.collection()).put("projection", any.projection());
      return setFilter(json, "filter", any.filter());
    }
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
        .set("value", Json.tree(test.value()));
  }

  private static ObjectNode connect(String connective, List<Filter> parts) {
    return Json.object()
        .set(connective, Json.array().addAll(parts.stream().map(QueryWriter::write).toList()));
  }

  private static ObjectNode write(Grouping group) {
    ObjectNode json = Json.object();
    json.putArray("by").addAll(group.by().stream().map(QueryWriter::write).toList());
    ArrayNode aggregates = json.putArray("aggregates");
    for (Aggregate aggregate : group.aggregates()) {
      ObjectNode written =
          aggregates
              .addObject()
              .put("fn", aggregate.kind().wireName())
              .put("field", aggregate.field())
              .put("as", aggregate.as());
      setFilter(written, "filter", aggregate.filter());
    }
    return setFilter(json, "having", group.having());
  }

  private static JsonNode write(GroupKey key) {
    if (key.equals(GroupKey.of(key.field()))) {
      return Json.NODES.stringNode(key.field());
    }
    ObjectNode json = Json.object().put("field", key.field()).put("as", key.as());
    if (key.bucket() != null) {
      json.put("bucket", key.bucket().wireName());
    }
    if (key.bounds() != null) {
      json.set("bounds", Json.tree(key.bounds()));
    }
    if (key.ages() != null) {
      json.set("ages", Json.tree(key.ages()));
    }
    return json;
  }
}
