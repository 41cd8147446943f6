package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.discovery.ListParameters;
import dev.docket.internal.json.Json;
import dev.docket.internal.routing.TenantLogs;
import dev.docket.internal.web.http.TextValues;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryField;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Reads a projection with a query that is made from the URL. */
@RestController
@RequestMapping(EntityRoutes.PATH + "/projections/{projection}")
record ProjectionRoutes(Docket docket, TenantLogs logs) {
  @GetMapping
  QueryRecord list(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      HttpServletRequest http) {
    QueryRequest request = read(entity, projection, http);
    return docket.call(
        new RunQuery(
            actor,
            ListParameters.FIXED.containsAll(http.getParameterMap().keySet())
                ? request
                : withFieldTests(actor, request, http)));
  }

  @GetMapping("/{id}")
  Values row(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      @PathVariable String id,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    QueryRequest request =
        QueryRequest.of(entity, projection).where(Filter.test("id", Operator.EQ, id));
    return docket.call(new RunQuery(actor, request)).rows().stream()
        .findFirst()
        .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("The projection has no row with this id."));
  }

  private static QueryRequest read(String entity, String projection, HttpServletRequest http) {
    ObjectNode query = Json.object().put("entity", entity).put("projection", projection);
    query.put("search", http.getParameter("search"));
    String filter = http.getParameter("filter");
    if (filter != null) {
      query.set("filter", TextValues.json("The parameter 'filter'", filter));
    }
    ObjectNode page = query.putObject("page").put("after", http.getParameter("after"));
    for (String name : List.of("limit", "countUpTo")) {
      String number = http.getParameter(name);
      if (number != null) {
        page.set(name, TextValues.scalar("integer", number));
      }
    }
    String sort = http.getParameter("sort");
    for (String key : sort == null || sort.isEmpty() ? new String[0] : sort.split(",", -1)) {
      boolean descending = key.startsWith("-");
      query
          .withArrayProperty("sort")
          .addObject()
          .put("field", descending ? key.substring(1) : key)
          .put("dir", descending ? "desc" : "asc");
    }
    return QueryRequest.read(query);
  }

  /** The tests are in the projection's order, so a cursor holds however a URL orders them. */
  private QueryRequest withFieldTests(Actor actor, QueryRequest request, HttpServletRequest http) {
    var plain = new RunQuery(actor, QueryRequest.of(request.entity(), request.projection()));
    List<QueryField> fields =
        ListParameters.among(
            logs.call(plain.actor().tenant(), log -> log.queries().describe(plain)));
    UrlParameters.allowOnly(
        http,
        Stream.concat(ListParameters.FIXED.stream(), fields.stream().map(QueryField::name))
            .toArray(String[]::new));
    List<Filter> tests = new ArrayList<>(Stream.ofNullable(request.filter()).toList());
    for (QueryField field : fields) {
      String value = http.getParameter(field.name());
      if (value != null) {
        tests.add(
            new Filter.Test(
                field.name(),
                field.of() == null ? Operator.EQ : Operator.CONTAINS,
                AnyValue.of(TextValues.scalar(field.operandType(), value))));
      }
    }
    return request.where(new Filter.And(tests));
  }
}
