package dev.docket.internal.cli.load;

import dev.docket.action.GetOrigins;
import dev.docket.action.GetOrigins.Origin;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.query.QueryLimits;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the server about the instances that rows' ids name. */
record InstanceLookup(ServerClient client, RowSpool spool) {
  /** Up to this many instances for each row, reading them all beats asking for the rows' ids. */
  private static final int MAX_INSTANCES_PER_ROW = 20;

  boolean isUsed(LoadTarget loadTarget, String id) {
    return !ask(loadTarget.name(), List.of(id), "").origins().isEmpty();
  }

  /** Salts the ids that were made from rows, but for those that an earlier load has used. */
  void saltIds(SpooledTable table) {
    var used = new BitSet();
    origins(table, "", (index, origin) -> used.set(index), ProgressListener.NONE);
    spool.saltIds(table, ask(table.target().name(), List.of(), "").salt(), used);
  }

  /** Reports the index and the origin of each row whose id is already used. */
  void origins(
      SpooledTable table,
      String file,
      BiConsumer<Integer, Origin> found,
      ProgressListener progress) {
    origins(table.target().name(), table.start(), table.end(), file, found, progress);
  }

  /** For a range of rows, whose ids are an entity's, or the keys of an action. */
  void origins(
      String owner,
      int from,
      int to,
      String file,
      BiConsumer<Integer, Origin> found,
      ProgressListener progress) {
    ReadAhead.forEach(
        BatchSender.batches(IntStream.range(from, to).toArray(), GetOrigins.MAX_IDS),
        rows -> () -> origins(owner, rows, file),
        (rows, origins) -> {
          origins.forEach(found);
          progress.reached(rows[rows.length - 1] + 1, spool.size());
          return true;
        });
  }

  /** By the indexes of the rows whose ids are used. */
  private Map<Integer, Origin> origins(String owner, int[] rows, String file) {
    List<String> ids = IntStream.of(rows).mapToObj(row -> spool.get(row).id()).toList();
    Map<String, Origin> byId = ask(owner, ids, file).origins();
    Map<Integer, Origin> byIndex = new TreeMap<>();
    for (int place = 0; place < rows.length; place++) {
      Origin origin = byId.get(ids.get(place));
      if (origin != null) {
        byIndex.put(rows[place], origin);
      }
    }
    return byIndex;
  }

  private GetOrigins.Answer ask(String owner, List<String> ids, String file) {
    var query = Map.of("entity", owner, "ids", ids, "file", file);
    return client.post("/origins", query, GetOrigins.Answer.class);
  }

  /** Reads the instances of these rows, through the readable projection that shows the most. */
  void read(SpooledTable table, BitSet rows, BiConsumer<Integer, JsonNode> found) {
    ProjectionEntry projection =
        table.target().projections().stream()
            .filter(one -> !one.grouped())
            .max(
                Comparator.comparing((ProjectionEntry one) -> !one.restricted())
                    .thenComparingInt(one -> one.fields().size()))
            .orElse(null);
    if (projection == null || rows.isEmpty()) {
      return;
    }
    DigestMap indexById = spool.indexById(table);
    Consumer<JsonNode> reader =
        page -> {
          for (JsonNode instance : page.path("rows")) {
            int index = indexById.get(instance.path(ColumnMatcher.ID).asString()) - 1;
            if (index >= 0 && rows.get(index)) {
              found.accept(index, instance);
            }
          }
        };
    ObjectNode query =
        Json.object().put("entity", projection.entity()).put("projection", projection.projection());
    query.putObject("page").put("limit", 1);
    long instances = client.post("/query", query).path("total").asLong();
    query.putObject("page").put("limit", QueryLimits.MAX_PAGE_ROWS);
    if (instances <= (long) MAX_INSTANCES_PER_ROW * rows.cardinality()) {
      client.export(query, Long.MAX_VALUE, reader);
      return;
    }
    for (int[] batch : BatchSender.batches(rows.stream().toArray())) {
      List<String> ids = IntStream.of(batch).mapToObj(index -> spool.get(index).id()).toList();
      query
          .putObject("filter")
          .put("field", ColumnMatcher.ID)
          .put("op", "in")
          .set("value", Json.tree(ids));
      client.export(query, Long.MAX_VALUE, reader);
    }
  }
}
