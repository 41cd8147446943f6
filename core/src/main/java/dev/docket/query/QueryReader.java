package dev.docket.query;

import dev.docket.blueprint.FieldType;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Parses a query's JSON. Whether its fields and values suit the projection is checked later. */
final class QueryReader {
  private static final FieldType PAGE_ROWS =
      new FieldType.Whole(1L, (long) QueryLimits.MAX_PAGE_ROWS);
  private static final FieldType POSITION = new FieldType.Whole(0L, null);

  private QueryReader() {}

  static QueryRequest read(JsonNode json) {
    Member query = Member.root(json);
    query.allow(
        "entity",
        "projection",
        "select",
        "search",
        "filter",
        "sort",
        "page",
        "group",
        "asOf",
        "context");
    return new QueryRequest(
        query.get("entity").text(),
        query.get("projection").text(),
        query.get("select").list(Member::text),
        query.get("search").optional(Member::text),
        query.get("filter").optional(filter -> filter(filter, 1)),
        query.get("sort").list(QueryReader::sort),
        query.get("page").isPresent() ? page(query.get("page")) : Page.FIRST,
        query.get("group").optional(QueryReader::grouping),
        query.get("asOf").optional(QueryReader::asOf),
        query.get("context").optional(Member::json));
  }

  private static Filter filter(Member filter, int depth) {
    QueryLimits.checkDepth(depth);
    filter.allow("and", "or", "not", "field", "op", "value");
    for (String connective : List.of("and", "or", "not")) {
      Member inner = filter.get(connective);
      if (inner.isPresent()) {
        filter.allow(connective);
        return switch (connective) {
          case "and" -> new Filter.And(inner.list(part -> filter(part, depth + 1)));
          case "or" -> new Filter.Or(inner.list(part -> filter(part, depth + 1)));
          default -> new Filter.Not(filter(inner, depth + 1));
        };
      }
    }
    return test(filter);
  }

  private static Filter test(Member test) {
    String field = test.get("field").text();
    Operator operator = test.get("op").oneOf(List.of(Operator.values()), Operator::wireName);
    Member value = test.get("value");
    if (value.isPresent()) {
      return new Filter.Test(field, operator, value.json());
    }
    if (operator != Operator.IS_NULL) {
      throw value.fault(
          "is required. To ask whether " + InvalidQuery.quote(field) + " is absent, use isNull");
    }
    return Filter.isNull(field);
  }

  private static Sort sort(Member key) {
    key.allow("field", "dir");
    Member direction = key.get("dir");
    return new Sort(
        key.get("field").text(),
        direction.isPresent()
            && direction.oneOf(List.of(false, true), down -> down ? "desc" : "asc"));
  }

  private static Page page(Member page) {
    page.allow("limit", "after");
    Member limit = page.get("limit");
    return new Page(
        limit.isPresent()
            ? ((Long) limit.value(PAGE_ROWS)).intValue()
            : QueryLimits.DEFAULT_PAGE_ROWS,
        page.get("after").optional(Member::text));
  }

  private static Grouping grouping(Member group) {
    group.allow("by", "aggregates");
    return new Grouping(
        group.get("by").list(Member::text), group.get("aggregates").list(QueryReader::aggregate));
  }

  private static Aggregate aggregate(Member aggregate) {
    aggregate.allow("fn", "field", "as");
    Aggregate.Kind kind =
        aggregate.get("fn").oneOf(List.of(Aggregate.Kind.values()), Aggregate.Kind::wireName);
    String field = aggregate.get("field").optional(Member::text);
    String name = aggregate.get("as").optional(Member::text);
    if (name == null) {
      name = field == null ? kind.wireName() : kind.wireName() + "_" + field;
    }
    return new Aggregate(kind, field, name);
  }

  private static AsOf asOf(Member moment) {
    moment.allow("position", "time");
    Member position = moment.get("position");
    Member time = moment.get("time");
    if (position.isPresent() == time.isPresent()) {
      throw moment.fault("must have either a position or a time");
    }
    return position.isPresent()
        ? new AsOf.Position((Long) position.value(POSITION))
        : new AsOf.Time((Instant) time.value(FieldType.Plain.TIMESTAMP));
  }
}
