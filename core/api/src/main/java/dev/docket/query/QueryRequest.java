package dev.docket.query;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A query of one projection. Start with {@link #of}, or {@link #read} one from JSON.
 *
 * @param select empty for every field that the projection exposes
 * @param sort empty for the projection's default order
 * @param context must agree with the actor, if given
 */
public record QueryRequest(
    String entity,
    String projection,
    List<String> select,
    @Nullable String search,
    @Nullable Filter filter,
    List<Sort> sort,
    Page page,
    @Nullable Grouping group,
    List<Include> include,
    @Nullable AsOf asOf,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue context) {

  /** The members of a query's JSON. */
  public static final List<String> MEMBERS =
      List.of(
          "entity",
          "projection",
          "select",
          "search",
          "filter",
          "sort",
          "page",
          "group",
          "include",
          "asOf",
          "context");

  public QueryRequest {
    select = List.copyOf(select);
    sort = List.copyOf(sort);
    include = List.copyOf(include);
  }

  public static QueryRequest of(String entity, String projection) {
    return new QueryRequest(
        entity,
        projection,
        List.of(),
        null,
        null,
        List.of(),
        Page.FIRST,
        null,
        List.of(),
        null,
        null);
  }

  /** Refuses with {@code QUERY_INVALID} whatever is not a query, or is past {@link QueryLimits}. */
  public static QueryRequest read(JsonNode json) {
    QueryRequest request = QueryReader.read(json);
    QueryLimits.check(request);
    return request;
  }

  /** The form that {@link #read} takes. */
  public ObjectNode toJson() {
    return QueryWriter.write(this);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static QueryRequest from(Values wire) {
    return read(Json.tree(wire));
  }

  @JsonValue
  public Values toValues() {
    return Values.of(toJson());
  }

  public QueryRequest selecting(String... fields) {
    return new QueryRequest(
        entity,
        projection,
        List.of(fields),
        search,
        filter,
        sort,
        page,
        group,
        include,
        asOf,
        context);
  }

  public QueryRequest searching(String text) {
    return new QueryRequest(
        entity, projection, select, text, filter, sort, page, group, include, asOf, context);
  }

  public QueryRequest where(Filter condition) {
    return new QueryRequest(
        entity, projection, select, search, condition, sort, page, group, include, asOf, context);
  }

  public QueryRequest sortedBy(Sort... keys) {
    return new QueryRequest(
        entity,
        projection,
        select,
        search,
        filter,
        List.of(keys),
        page,
        group,
        include,
        asOf,
        context);
  }

  public QueryRequest limit(int rows) {
    return paged(new Page(rows, page.after(), page.countUpTo()));
  }

  /** The page that follows a record's {@code next} cursor, or the first if that is null. */
  public QueryRequest after(@Nullable String cursor) {
    return paged(new Page(page.limit(), cursor, page.countUpTo()));
  }

  /** Stops the answer's {@code total} at this number, so that it need not count every match. */
  public QueryRequest countingUpTo(long rows) {
    return paged(new Page(page.limit(), page.after(), rows));
  }

  public QueryRequest groupedBy(List<String> fields, Aggregate... aggregates) {
    return groupedBy(
        new Grouping(fields.stream().map(GroupKey::of).toList(), List.of(aggregates), null));
  }

  public QueryRequest groupedBy(Grouping grouping) {
    return new QueryRequest(
        entity, projection, select, search, filter, sort, page, grouping, include, asOf, context);
  }

  public QueryRequest including(Include... members) {
    return new QueryRequest(
        entity,
        projection,
        select,
        search,
        filter,
        sort,
        page,
        group,
        List.of(members),
        asOf,
        context);
  }

  public QueryRequest at(AsOf moment) {
    return new QueryRequest(
        entity, projection, select, search, filter, sort, page, group, include, moment, context);
  }

  private QueryRequest paged(Page other) {
    return new QueryRequest(
        entity, projection, select, search, filter, sort, other, group, include, asOf, context);
  }
}
