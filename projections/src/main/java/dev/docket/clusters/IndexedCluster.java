package dev.docket.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterId;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.cluster.Change;
import dev.docket.admission.cluster.ClusterJournal;
import dev.docket.admission.cluster.ClusterReceipt;
import dev.docket.admission.cluster.ClusterSeed;
import dev.docket.admission.cluster.ClusterView;
import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Statements;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.receipts.ReceiptIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one cluster from a snapshot of the cluster index and the log. */
final class IndexedCluster implements ClusterView {
  private static final String ADMISSION = "and kind = '" + Kind.ADMISSION + "' ";

  private final Snapshot snapshot;
  private final Edition edition;
  private final ClusterId cluster;
  private final String stream;

  IndexedCluster(Snapshot snapshot, ClusterId cluster) {
    this.snapshot = snapshot;
    this.edition = snapshot.catalog().edition(ClusterIndex.MODEL);
    this.cluster = cluster;
    this.stream = cluster.stream().encode();
  }

  static ClusterStatus statusIn(ResultSet row) throws SQLException {
    return Json.MAPPER.readValue(row.getBytes("status"), ClusterStatus.class);
  }

  @Override
  public ClusterStatus status() {
    return Statements.query(
            snapshot.sql(),
            "select status from "
                + edition.name(ClusterIndex.CLUSTERS)
                + " where tenant = ? and name = ?",
            IndexedCluster::statusIn,
            cluster.tenant(),
            cluster.name().getBytes(UTF_8))
        .stream()
        .findFirst()
        .orElse(ClusterStatus.EMPTY);
  }

  @Override
  public Optional<ClusterReceipt> receipt(String key) {
    return ReceiptIndex.in(snapshot)
        .find(ReceiptSlot.of(cluster.stream(), key))
        .map(ClusterReceipt.class::cast);
  }

  @Override
  public Change change(Mark mark) {
    var journal = (ClusterJournal) event(mark.sequence());
    if (!mark.equals(Mark.of(mark.sequence(), journal))) {
      throw new IllegalStateException(
          "The cluster index disagrees with the log. Run verify, then rebuild.");
    }
    return new Change((ClusterSeed) event(mark.sequence() - 1), journal);
  }

  @Override
  public Optional<Mark> latest() {
    return first("order by stream desc, sequence desc");
  }

  @Override
  public Optional<Mark> latestOfRun(long run) {
    return first(
        "and run = ? order by stream desc, run desc, last_cursor desc, sequence desc", run);
  }

  @Override
  public Optional<Mark> admissionOfRun(long run) {
    return first(ADMISSION + "and run <= ? order by stream desc, kind desc, run desc", run);
  }

  @Override
  public Optional<Mark> admissionOfGeneration(long generation) {
    return first(
        ADMISSION + "and generation = ? order by stream desc, kind desc, generation desc, run desc",
        generation);
  }

  @Override
  public List<Mark> marks(long afterSequence, int limit) {
    return select("and sequence > ? order by stream, sequence", limit, afterSequence);
  }

  @Override
  public List<Mark> marksOfRun(long run, long afterCursor, int limit) {
    return select(
        "and run = ? and last_cursor > ? order by stream, run, last_cursor, sequence",
        limit,
        run,
        afterCursor);
  }

  private Object event(long sequence) {
    return Format.CODEC.decode(snapshot.log().stream(stream, sequence, 1).get(0)).payload();
  }

  private Optional<Mark> first(String clauses, Object... parameters) {
    return select(clauses, 1, parameters).stream().findFirst();
  }

  /** H2 reads an index in order only if the {@code order by} names its leading columns too. */
  private List<Mark> select(String clauses, int limit, Object... parameters) {
    return Statements.query(
        snapshot.sql(),
        "select sequence, kind, generation, run, last_cursor from "
            + edition.name(ClusterIndex.MARKS)
            + " where stream = ? "
            + clauses
            + " limit "
            + limit,
        row ->
            new Mark(
                row.getLong(1),
                Kind.valueOf(row.getString(2)),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5)),
        Stream.concat(Stream.of(stream), Stream.of(parameters)).toArray());
  }
}
