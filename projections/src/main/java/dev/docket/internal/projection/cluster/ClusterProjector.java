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
                SqlType.TEXT.column("stream", Map.Entry::getKey),
                SqlType.INTEGER.column("sequence", entry -> entry.getValue().sequence()),
                SqlType.TEXT.column("kind", entry -> entry.getValue().kind().name()),
                SqlType.INTEGER.column("generation", entry -> entry.getValue().generation()),
                SqlType.INTEGER.column("run", entry -> entry.getValue().run()),
                SqlType.INTEGER.column("last_cursor", entry -> entry.getValue().cursor())));
    upsertStatuses =
        BulkWrite.upsert(
            version.name(ClusterIndex.CLUSTERS),
            List.of(SqlType.BYTES.column("status", cluster -> Json.bytes(cluster.getValue()))),
            List.of(
                SqlType.TEXT.column("tenant", cluster -> cluster.getKey().tenant()),
                SqlType.BYTES.column("name", cluster -> cluster.getKey().name().getBytes(UTF_8))));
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
