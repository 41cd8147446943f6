package dev.docket.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterId;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.cluster.ClusterJournal;
import dev.docket.admission.cluster.ClusterView.Mark;
import dev.docket.json.Json;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.Statements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** Keeps the cluster index. Each journal event states the status after it, so nothing is read. */
final class ClusterKeeper implements Keeper {
  private final DSLContext sql;
  private final Edition edition;
  private final List<Map.Entry<String, Mark>> marks = new ArrayList<>();
  private final Map<ClusterId, ClusterStatus> statuses = new HashMap<>();

  ClusterKeeper(DSLContext sql, Edition edition) {
    this.sql = sql;
    this.edition = edition;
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
    if (!marks.isEmpty()) {
      writeMarks();
      writeStatuses();
      marks.clear();
      statuses.clear();
    }
  }

  private void writeMarks() {
    Statements.batch(
        sql,
        "insert into "
            + edition.name(ClusterIndex.MARKS)
            + " (stream, sequence, kind, generation, run, last_cursor) values (?, ?, ?, ?, ?, ?)",
        marks,
        (insert, entry) -> {
          Mark mark = entry.getValue();
          insert.setString(1, entry.getKey());
          insert.setLong(2, mark.sequence());
          insert.setString(3, mark.kind().name());
          insert.setLong(4, mark.generation());
          insert.setLong(5, mark.run());
          insert.setLong(6, mark.cursor());
        });
  }

  private void writeStatuses() {
    String table = edition.name(ClusterIndex.CLUSTERS);
    Statements.batch(
        sql,
        "delete from " + table + " where tenant = ? and name = ?",
        statuses.keySet(),
        (delete, cluster) -> {
          delete.setString(1, cluster.tenant());
          delete.setBytes(2, cluster.name().getBytes(UTF_8));
        });
    Statements.batch(
        sql,
        "insert into " + table + " (tenant, name, status) values (?, ?, ?)",
        statuses.entrySet(),
        (insert, entry) -> {
          insert.setString(1, entry.getKey().tenant());
          insert.setBytes(2, entry.getKey().name().getBytes(UTF_8));
          insert.setBytes(3, Json.bytes(entry.getValue()));
        });
  }
}
