package dev.docket.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterId;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.cluster.ClusterJournal;
import dev.docket.admission.cluster.ClusterView.Mark;
import dev.docket.json.Json;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/**
 * Projects journal events into the cluster index. Each event gives the status after it, so no row
 * is read.
 */
final class ClusterKeeper implements Keeper {
  private final DSLContext sql;
  private final Bulk<Map.Entry<String, Mark>> insertMarks;
  private final Bulk<Map.Entry<ClusterId, ClusterStatus>> upsertStatuses;
  private final List<Map.Entry<String, Mark>> marks = new ArrayList<>();
  private final Map<ClusterId, ClusterStatus> statuses = new HashMap<>();

  ClusterKeeper(DSLContext sql, Edition edition) {
    this.sql = sql;
    insertMarks =
        Bulk.insert(
            edition.name(ClusterIndex.MARKS),
            List.of(
                new Value<>("stream", Kind.TEXT, Map.Entry::getKey),
                new Value<>("sequence", Kind.INTEGER, mark -> mark.getValue().sequence()),
                new Value<>("kind", Kind.TEXT, mark -> mark.getValue().kind().name()),
                new Value<>("generation", Kind.INTEGER, mark -> mark.getValue().generation()),
                new Value<>("run", Kind.INTEGER, mark -> mark.getValue().run()),
                new Value<>("last_cursor", Kind.INTEGER, mark -> mark.getValue().cursor())));
    upsertStatuses =
        Bulk.upsert(
            edition.name(ClusterIndex.CLUSTERS),
            List.of(new Value<>("status", Kind.BYTES, cluster -> Json.bytes(cluster.getValue()))),
            List.of(
                new Value<>("tenant", Kind.TEXT, cluster -> cluster.getKey().tenant()),
                new Value<>(
                    "name", Kind.BYTES, cluster -> cluster.getKey().name().getBytes(UTF_8))));
  }

  @Override
  public void apply(Recorded event) {
    var journal = (ClusterJournal) event.payload();
    marks.add(Map.entry(event.stream().encode(), Mark.of(event.sequence(), journal)));
    statuses.put(ClusterId.of(event.stream()), journal.status());
    if (marks.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    insertMarks.write(sql, marks);
    upsertStatuses.write(sql, statuses.entrySet());
    marks.clear();
    statuses.clear();
  }
}
