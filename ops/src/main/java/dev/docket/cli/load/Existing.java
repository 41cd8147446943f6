package dev.docket.cli.load;

import dev.docket.cli.Client;
import dev.docket.cli.csv.Cells;
import dev.docket.error.ErrorCode;
import dev.docket.query.QueryLimits;
import dev.docket.readmodel.Progress;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the rows whose instances the caller can already see, and compares them with the file. */
final class Existing {
  /** Up to this many instances for each row, reading them all beats asking for the rows' ids. */
  private static final int MAX_INSTANCES_PER_ROW = 20;

  private final Client client;
  private final Destination destination;

  /**
   * One that a row's id names.
   *
   * @param index of the row, in the spool
   * @param differing the inputs whose stored values are not the file's
   */
  record Instance(int index, long version, List<String> differing) {}

  Existing(Client client, Destination destination) {
    this.client = client;
    this.destination = destination;
  }

  /** Through the readable projection that shows the most. */
  void find(Spool spool, Consumer<Instance> found, Progress progress) {
    JsonNode projection =
        destination.projections().stream()
            .max(
                Comparator.comparing((JsonNode one) -> !one.path("restricted").asBoolean())
                    .thenComparingInt(one -> one.path("fields").size()))
            .orElse(null);
    if (projection == null || spool.size() == 0) {
      return;
    }
    Digests places = spool.places();
    Consumer<JsonNode> compare =
        row -> {
          int index = places.get(row.path(Columns.ID).asString()) - 1;
          if (index >= 0) {
            found.accept(
                new Instance(
                    index, row.path("version").asLong(), differing(spool.get(index), row)));
          }
        };
    ObjectNode query = projection.deepCopy().asObject().retain("entity", "projection");
    query.putObject("page").put("limit", 1);
    long instances = client.post("/query", query).path("total").asLong();
    if (instances <= (long) MAX_INSTANCES_PER_ROW * spool.size()) {
      read(query, compare, progress);
      return;
    }
    for (int[] batch : Requests.batches(IntStream.range(0, spool.size()).toArray())) {
      ArrayNode ids =
          query.putObject("filter").put("field", Columns.ID).put("op", "in").putArray("value");
      Arrays.stream(batch).forEach(index -> ids.add(spool.get(index).id()));
      read(query, compare, Progress.NONE);
      progress.reached(batch[0], spool.size());
    }
  }

  private void read(ObjectNode query, Consumer<JsonNode> reader, Progress progress) {
    ObjectNode paging = query.putObject("page").put("limit", QueryLimits.MAX_PAGE_ROWS);
    long rows = 0;
    do {
      JsonNode page = client.post("/query", query);
      page.path("rows").forEach(reader);
      rows += page.path("rows").size();
      progress.reached(rows, page.path("total").asLong());
      paging.set("after", page.at("/page/next"));
    } while (paging.hasNonNull("after"));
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
