package dev.docket.internal.cli.load;

import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.query.QueryLimits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the instances that rows name by a unique field, through a projection of the caller's. */
record InstanceNames(ServerClient client, LoadTarget target, String field) {
  /** Each row's instance, or null if it names none that the caller can see. */
  List<@Nullable String> resolve(RowSpool spool, ProgressListener progress) {
    List<@Nullable String> ids = new ArrayList<>();
    Map<String, String> everyId = null;
    for (int[] batch : BatchSender.batches(IntStream.range(0, spool.size()).toArray())) {
      List<JsonNode> names =
          IntStream.of(batch).mapToObj(index -> spool.get(index).payload().path(field)).toList();
      Map<String, String> found =
          field.equals(ColumnMatcher.ID)
              ? null
              : find(names.stream().filter(InstanceNames::isGiven).distinct().toList());
      for (JsonNode name : names) {
        if (found == null || !isGiven(name)) {
          ids.add(name.stringValue(null));
        } else if (found.containsKey(comparable(name)) || !ignoresCase()) {
          ids.add(found.get(comparable(name)));
        } else {
          // No filter tests equality in any letter case.
          everyId = everyId == null ? read(Json.object()) : everyId;
          ids.add(everyId.get(comparable(name)));
        }
      }
      progress.reached(ids.size(), spool.size());
    }
    return ids;
  }

  static boolean isGiven(JsonNode name) {
    return !name.isMissingNode() && !name.isNull();
  }

  private Map<String, String> find(List<JsonNode> names) {
    ObjectNode query = Json.object();
    query.putObject("filter").put("field", field).put("op", "in").set("value", Json.tree(names));
    return read(query);
  }

  /** Ids by their names' comparable forms. */
  private Map<String, String> read(ObjectNode query) {
    List<ProjectionEntry> showing =
        target.projections().stream()
            .filter(
                one ->
                    !one.grouped()
                        && one.fields().stream().anyMatch(shown -> shown.name().equals(field)))
            .toList();
    if (showing.isEmpty()) {
      throw new CommandFailure(
          "None of your projections of %s shows %s, so rows must give the id."
              .formatted(target.name(), field));
    }
    query.put("entity", target.name()).putArray("select").add(field);
    query.putObject("page").put("limit", QueryLimits.MAX_PAGE_ROWS);
    Map<String, String> ids = new HashMap<>();
    for (ProjectionEntry projection :
        showing.stream()
            .filter(one -> !one.restricted())
            .findFirst()
            .map(List::of)
            .orElse(showing)) {
      client.export(
          query.put("projection", projection.projection()),
          Long.MAX_VALUE,
          page ->
              page.path("rows")
                  .valueStream()
                  .filter(row -> isGiven(row.path(field)))
                  .forEach(
                      row ->
                          ids.put(
                              comparable(row.path(field)), row.path(ColumnMatcher.ID).asString())));
    }
    return ids;
  }

  private String comparable(JsonNode name) {
    if (target.keys().stream()
        .anyMatch(key -> key.name().equals(field) && key.type().equals("decimal"))) {
      return new BigDecimal(name.asString()).stripTrailingZeros().toPlainString();
    }
    return ignoresCase() ? CaseFolding.fold(name.asString()) : UnicodeText.compose(name.asString());
  }

  private boolean ignoresCase() {
    return target.uniqueKey(field).orElseThrow().caseInsensitive();
  }
}
