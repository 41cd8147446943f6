package dev.docket.cli.load;

import static java.util.Objects.requireNonNull;

import dev.docket.cli.Client;
import dev.docket.cli.csv.Cells;
import dev.docket.error.ErrorCode;
import dev.docket.json.Json;
import dev.docket.query.QueryLimits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the rows whose instances the caller can already see, and compares them with the file. */
final class Existing {
  private final Client client;
  private final Destination destination;

  /**
   * One that a row's id names.
   *
   * @param differing the inputs whose stored values are not the file's
   */
  record Instance(long version, List<String> differing) {}

  Existing(Client client, Destination destination) {
    this.client = client;
    this.destination = destination;
  }

  /** By id, from the readable projection that shows the most. */
  Map<String, Instance> among(List<Spool.Entry> entries) {
    JsonNode projection =
        destination.projections().stream()
            .max(
                Comparator.comparing((JsonNode one) -> !one.path("restricted").asBoolean())
                    .thenComparingInt(one -> one.path("fields").size()))
            .orElse(null);
    if (projection == null) {
      return Map.of();
    }
    Map<String, Spool.Entry> byId =
        entries.stream().collect(Collectors.toMap(Spool.Entry::id, entry -> entry));
    ObjectNode query = projection.deepCopy().asObject().retain("entity", "projection");
    query
        .putObject("filter")
        .put("field", Columns.ID)
        .put("op", "in")
        .set("value", Json.tree(byId.keySet()));
    query.putArray("sort").addObject().put("field", Columns.ID);
    ObjectNode paging = query.putObject("page").put("limit", QueryLimits.MAX_PAGE_ROWS);
    Map<String, Instance> found = new HashMap<>();
    do {
      JsonNode page = client.post("/query", query);
      for (JsonNode row : page.path("rows")) {
        String id = row.path(Columns.ID).asString();
        found.put(
            id,
            new Instance(
                row.path("version").asLong(), differing(requireNonNull(byId.get(id)), row)));
      }
      paging.set("after", page.at("/page/next"));
    } while (paging.hasNonNull("after"));
    return found;
  }

  /** For an instance that no projection shows: any other action on it would find it. */
  boolean isKnownToActions(String id) {
    return client
        .post("/capabilities", Map.of("entity", destination.name(), "id", id))
        .path("actions")
        .valueStream()
        .anyMatch(
            action ->
                !action.path("kind").asString().equals("create")
                    && !action.at("/error/code").asString("").equals(ErrorCode.NOT_FOUND.name()));
  }

  private List<String> differing(Spool.Entry entry, JsonNode row) {
    List<String> names = new ArrayList<>();
    for (JsonNode input : destination.inputs()) {
      String name = input.path("name").asString();
      if (entry.named()
          && entry.payload().has(name)
          && row.has(name)
          && !same(input, entry.payload().path(name), row.path(name))) {
        names.add(name);
      }
    }
    return names;
  }

  private static boolean same(JsonNode input, JsonNode sent, JsonNode stored) {
    if (stored.isNull()) {
      return false;
    }
    return switch (input.path("type").asString()) {
      case "decimal" ->
          new BigDecimal(sent.asString()).compareTo(new BigDecimal(stored.asString())) == 0;
      case "string" -> sent.asString().equals(Cells.text(stored.asString()));
      default -> sent.asString().equals(stored.asString());
    };
  }
}
