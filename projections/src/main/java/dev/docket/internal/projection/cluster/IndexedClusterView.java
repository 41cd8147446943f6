package dev.docket.internal.projection.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterStatus;
import dev.docket.internal.admission.cluster.ClusterChange;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one cluster from a snapshot of the cluster index and the log. */
final class IndexedClusterView implements ClusterView {
  private static final String ADMISSION = "and kind = '" + Kind.ADMISSION + "' ";

  private final ReadSnapshot snapshot;
  private final ReadModelVersion version;
  private final ClusterId cluster;
  private final String stream;
  private @Nullable End end;

  /** What nearly every reader asks for, and whether a further condition holds, from one query. */
  private record End(ClusterStatus status, Optional<IndexEntry> latest, boolean holds) {}

  IndexedClusterView(ReadSnapshot snapshot, ClusterId cluster) {
    this.snapshot = snapshot;
    this.version = snapshot.version(ClusterIndex.MODEL);
    this.cluster = cluster;
    this.stream = cluster.stream().encode();
  }

  static ClusterStatus statusIn(ResultSet row) throws SQLException {
    return Json.MAPPER.readValue(row.getBytes("status"), ClusterStatus.class);
  }

  @Override
  public ClusterStatus status() {
    return end().status();
  }

  @Override
  public Optional<ClusterReceipt> receipt(String key) {
    var scoped = ReceiptKey.of(cluster.stream(), key);
    end = readEnd(ReceiptIndex.isUnused(snapshot), ReceiptIndex.slotOf(scoped));
    return end.holds()
        ? Optional.empty()
        : ReceiptIndex.in(snapshot).find(scoped).map(ClusterReceipt.class::cast);
  }

  private End end() {
    if (end == null) {
      end = readEnd("cast(? as boolean)", true);
    }
    return end;
  }

  private End readEnd(String condition, Object parameter) {
    return JdbcStatements.query(
            snapshot.sql(),
            """
            select e.*, (select status from %s where tenant = ? and name = ?) as status, %s as holds
            from (values (1)) one left join (%s where stream = ? order by stream desc, sequence desc limit 1) e on true"""
                .formatted(version.name(ClusterIndex.CLUSTERS), condition, selectEntries()),
            row ->
                new End(
                    row.getBytes("status") == null ? ClusterStatus.EMPTY : statusIn(row),
                    row.getString("kind") == null ? Optional.empty() : Optional.of(entryIn(row)),
                    row.getBoolean("holds")),
            cluster.tenant(),
            cluster.name().getBytes(UTF_8),
            parameter,
            stream)
        .get(0);
  }

  @Override
  public ClusterChange change(IndexEntry entry) {
    List<LogEntry> both = snapshot.log().stream(stream, entry.sequence() - 1, 2);
    // A page of the log ends early at a large entry.
    LogEntry second =
        both.size() > 1 ? both.get(1) : snapshot.log().stream(stream, entry.sequence(), 1).get(0);
    var journal = (ClusterJournal) LogFormat.CODEC.decode(second).payload();
    if (!entry.equals(IndexEntry.of(entry.sequence(), journal))) {
      throw new IllegalStateException(
          "The cluster index disagrees with the log. Run verify, then rebuild.");
    }
    return new ClusterChange((ClusterSeed) LogFormat.CODEC.decode(both.get(0)).payload(), journal);
  }

  @Override
  public Optional<IndexEntry> latest() {
    return end().latest();
  }

  @Override
  public Optional<IndexEntry> latestOfRun(long run) {
    return first(
        "and run = ? order by stream desc, run desc, last_cursor desc, sequence desc", run);
  }

  @Override
  public Optional<IndexEntry> admissionOfRun(long run) {
    return first(ADMISSION + "and run <= ? order by stream desc, kind desc, run desc", run);
  }

  @Override
  public Optional<IndexEntry> admissionOfGeneration(long generation) {
    return first(
        ADMISSION + "and generation = ? order by stream desc, kind desc, generation desc, run desc",
        generation);
  }

  @Override
  public List<IndexEntry> entries(long afterSequence, int limit) {
    return select("and sequence > ? order by stream, sequence", limit, afterSequence);
  }

  @Override
  public List<IndexEntry> entriesBefore(long sequence, int limit) {
    return select("and sequence < ? order by stream desc, sequence desc", limit, sequence);
  }

  @Override
  public List<IndexEntry> entriesOfRun(long run, long afterCursor, int limit) {
    String clauses = "and run = ? and last_cursor > ? order by stream, run, last_cursor, sequence";
    return select(clauses, limit, run, afterCursor);
  }

  private Optional<IndexEntry> first(String clauses, Object... parameters) {
    return select(clauses, 1, parameters).stream().findFirst();
  }

  /** H2 reads an index in order only if the {@code order by} names its leading columns too. */
  private List<IndexEntry> select(String clauses, int limit, Object... parameters) {
    return JdbcStatements.query(
        snapshot.sql(),
        "%s where stream = ? %s limit %s".formatted(selectEntries(), clauses, limit),
        IndexedClusterView::entryIn,
        Stream.concat(Stream.of(stream), Stream.of(parameters)).toArray());
  }

  private String selectEntries() {
    return "select sequence, kind, generation, run, last_cursor from "
        + version.name(ClusterIndex.ENTRIES);
  }

  private static IndexEntry entryIn(ResultSet row) throws SQLException {
    return new IndexEntry(
        row.getLong(1),
        Kind.valueOf(row.getString(2)),
        row.getLong(3),
        row.getLong(4),
        row.getLong(5));
  }
}
