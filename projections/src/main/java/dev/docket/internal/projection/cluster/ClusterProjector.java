package dev.docket.internal.projection.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterStatus;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterView.IndexEntry;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/**
 * Projects journal events into the cluster index. Each event gives the status after it, so no row
 * is read.
 */
final class ClusterProjector implements Projector {
  private final DSLContext sql;
  private final BulkWrite<Map.Entry<String, IndexEntry>> insertEntries;
  private final BulkWrite<Map.Entry<ClusterId, ClusterStatus>> upsertStatuses;
  private final List<Map.Entry<String, IndexEntry>> entries = new ArrayList<>();
  private final Map<ClusterId, ClusterStatus> statuses = new HashMap<>();

  ClusterProjector(DSLContext sql, ReadModelVersion version) {
    this.sql = sql;
    insertEntries =
        BulkWrite.insert(
            version.name(ClusterIndex.ENTRIES),
            List.of(
                new ColumnBinding<>("stream", SqlType.TEXT, Map.Entry::getKey),
                new ColumnBinding<>(
                    "sequence", SqlType.INTEGER, entry -> entry.getValue().sequence()),
                new ColumnBinding<>("kind", SqlType.TEXT, entry -> entry.getValue().kind().name()),
                new ColumnBinding<>(
                    "generation", SqlType.INTEGER, entry -> entry.getValue().generation()),
                new ColumnBinding<>("run", SqlType.INTEGER, entry -> entry.getValue().run()),
                new ColumnBinding<>(
                    "last_cursor", SqlType.INTEGER, entry -> entry.getValue().cursor())));
    upsertStatuses =
        BulkWrite.upsert(
            version.name(ClusterIndex.CLUSTERS),
            List.of(
                new ColumnBinding<>(
                    "status", SqlType.BYTES, cluster -> Json.bytes(cluster.getValue()))),
            List.of(
                new ColumnBinding<>("tenant", SqlType.TEXT, cluster -> cluster.getKey().tenant()),
                new ColumnBinding<>(
                    "name", SqlType.BYTES, cluster -> cluster.getKey().name().getBytes(UTF_8))));
  }

  @Override
  public void apply(LoggedEvent event) {
    var journal = (ClusterJournal) event.payload();
    entries.add(Map.entry(event.stream().encode(), IndexEntry.of(event.sequence(), journal)));
    statuses.put(ClusterId.of(event.stream()), journal.status());
    if (entries.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    insertEntries.write(sql, entries);
    upsertStatuses.write(sql, statuses.entrySet());
    entries.clear();
    statuses.clear();
  }
}
