package dev.docket.query;

import dev.docket.internal.request.QueryRefusals;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Parses a query's JSON. Whether its fields and values suit the projection is checked later. */
final class QueryReader {
  private QueryReader() {}

  static QueryRequest read(JsonNode json) {
    QueryJsonNode query = QueryJsonNode.root(json);
    query.requireOnlyMembers(QueryRequest.MEMBERS.toArray(String[]::new));
    return new QueryRequest(
        query.get("entity").text(),
        query.get("projection").text(),
        query.get("select").list(QueryJsonNode::text),
        query.get("search").optional(QueryJsonNode::text),
        query.get("filter").optional(filter -> filter(filter, 1)),
        query.get("sort").list(QueryReader::sort),
        query.get("page").isPresent() ? page(query.get("page")) : Page.FIRST,
        query.get("group").optional(QueryReader::grouping),
        query.get("include").list(include -> include(include, 1)),
        query.get("asOf").optional(QueryReader::asOf),
        query.get("context").optional(QueryJsonNode::anyValue));
  }

  private static Filter filter(QueryJsonNode filter, int depth) {
    QueryLimits.checkDepth(depth);
    if (filter.get("any").isPresent()) {
      filter.requireOnlyMembers("any", "projection", "filter");
      return new Filter.Any(
          filter.get("any").text(),
          filter.get("projection").text(),
          filter.get("filter").optional(inner -> filter(inner, depth + 1)));
    }
    filter.requireOnlyMembers("and", "or", "not", "any", "field", "op", "value");
    for (String connective : List.of("and", "or", "not")) {
      QueryJsonNode inner = filter.get(connective);
      if (inner.isPresent()) {
        filter.requireOnlyMembers(connective);
        return switch (connective) {
          case "and" -> new Filter.And(inner.list(part -> filter(part, depth + 1)));
          case "or" -> new Filter.Or(inner.list(part -> filter(part, depth + 1)));
          default -> new Filter.Not(filter(inner, depth + 1));
        };
      }
    }
    return test(filter);
  }

  private static Filter test(QueryJsonNode test) {
    String field = test.get("field").text();
    Operator operator = test.get("op").oneOf(List.of(Operator.values()), Operator::wireName);
    QueryJsonNode value = test.get("value");
    if (value.isPresent()) {
      return new Filter.Test(field, operator, value.anyValue());
    }
    if (operator != Operator.IS_NULL) {
      throw value.refusal(
          "is required. To ask whether " + QueryRefusals.quote(field) + " is absent, use isNull");
    }
    return Filter.isNull(field);
  }

  private static Sort sort(QueryJsonNode key) {
    key.requireOnlyMembers("field", "dir");
    QueryJsonNode direction = key.get("dir");
    return new Sort(
        key.get("field").text(),
        direction.isPresent()
            && direction.oneOf(List.of(false, true), down -> down ? "desc" : "asc"));
  }

  private static Page page(QueryJsonNode page) {
    page.requireOnlyMembers("limit", "after", "countUpTo");
    return new Page(
        limit(page.get("limit")),
        page.get("after").optional(QueryJsonNode::text),
        page.get("countUpTo").optional(count -> count.whole(0, Long.MAX_VALUE)));
  }

  private static int limit(QueryJsonNode limit) {
    return limit.isPresent()
        ? (int) limit.whole(1, QueryLimits.MAX_PAGE_ROWS)
        : QueryLimits.DEFAULT_PAGE_ROWS;
  }

  private static Include include(QueryJsonNode include, int depth) {
    QueryLimits.checkIncludeDepth(depth);
    include.requireOnlyMembers(
        "collection", "projection", "select", "filter", "sort", "limit", "include");
    return new Include(
        include.get("collection").text(),
        include.get("projection").text(),
        include.get("select").list(QueryJsonNode::text),
        include.get("filter").optional(filter -> filter(filter, 1)),
        include.get("sort").list(QueryReader::sort),
        limit(include.get("limit")),
        include.get("include").list(nested -> include(nested, depth + 1)));
  }

  static Grouping grouping(QueryJsonNode group) {
    group.requireOnlyMembers("by", "aggregates", "having");
    return new Grouping(
        group.get("by").list(QueryReader::key),
        group.get("aggregates").list(QueryReader::aggregate),
        group.get("having").optional(having -> filter(having, 1)));
  }

  private static GroupKey key(QueryJsonNode key) {
    if (!key.json().isObject()) {
      return GroupKey.of(key.text());
    }
    key.requireOnlyMembers("field", "bucket", "bounds", "ages", "as");
    String field = key.get("field").text();
    return new GroupKey(
        field,
        key.get("bucket").optional(name -> name.oneOf(List.of(Bucket.values()), Bucket::wireName)),
        key.get("bounds").optional(bounds -> bounds.list(QueryJsonNode::anyValue)),
        key.get("ages").optional(ages -> ages.list(QueryJsonNode::anyValue)),
        key.get("as").isPresent() ? key.get("as").text() : field);
  }

  private static Aggregate aggregate(QueryJsonNode aggregate) {
    aggregate.requireOnlyMembers("fn", "field", "as", "filter");
    Aggregate.Kind kind =
        aggregate.get("fn").oneOf(List.of(Aggregate.Kind.values()), Aggregate.Kind::wireName);
    String field = aggregate.get("field").optional(QueryJsonNode::text);
    String name = aggregate.get("as").optional(QueryJsonNode::text);
    if (name == null) {
      name = field == null ? kind.wireName() : kind.wireName() + "_" + field;
    }
    return new Aggregate(
        kind, field, name, aggregate.get("filter").optional(filter -> filter(filter, 1)));
  }

  static AsOf asOf(QueryJsonNode asOf) {
    asOf.requireOnlyMembers("position", "time");
    QueryJsonNode position = asOf.get("position");
    QueryJsonNode time = asOf.get("time");
    if (position.isPresent() == time.isPresent()) {
      throw asOf.refusal("must have either a position or a time");
    }
    return position.isPresent()
        ? new AsOf.Position(position.whole(0, Long.MAX_VALUE))
        : new AsOf.Time(time.timestamp());
  }
}
