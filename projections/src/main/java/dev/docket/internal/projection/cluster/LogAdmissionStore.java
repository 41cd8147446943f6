package dev.docket.internal.projection.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ListClusters;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.Cancellations;
import dev.docket.internal.admission.cluster.Cluster;
import dev.docket.internal.admission.cluster.ClusterCommand;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Stores clusters in the event log. The {@link Cluster} aggregate decides commands, and the cluster
 * index answers reads.
 */
public final class LogAdmissionStore implements AdmissionStore {
  private static final Set<String> CHANGES =
      LogFormat.CODEC.namesOf(
          Stream.concat(ClusterIndex.MODEL.events().stream(), Stream.of(MoveEvent.Departed.class))
              .toList());

  private final ReadStore store;
  private final WriterGateway writer;
  private final Cancellations cancellations = new Cancellations();

  public LogAdmissionStore(
      ReadStore store,
      WriterGateway writer,
      AggregateRepositories aggregates,
      WriterReadModels live) {
    this.store = store;
    this.writer = writer;
    ReceiptLookup receipts = key -> ReceiptIndex.in(live).find(key);
    aggregates.subscribe(Cluster.class, receipts, cancellations);
  }

  @Override
  public <T> T read(ClusterId cluster, Function<ClusterView, T> reader) {
    return store.read(
        snapshot -> reader.apply(new IndexedClusterView(snapshot.withFixedPlans(), cluster)));
  }

  @Override
  public CompletableFuture<ClusterOutcome> commit(
      ClusterCommand command, BooleanSupplier cancelled) {
    return cancellations.send(command, cancelled, writer::send);
  }

  @Override
  public List<ListClusters.Entry> clusters(String tenant, String afterName, int limit) {
    return store.read(
        snapshot ->
            JdbcStatements.query(
                snapshot.sql(),
                "select name, status from "
                    + snapshot.version(ClusterIndex.MODEL).name(ClusterIndex.CLUSTERS)
                    + " where tenant = ? and name > ? order by tenant, name limit "
                    + limit,
                row ->
                    new ListClusters.Entry(
                        new String(row.getBytes("name"), UTF_8), IndexedClusterView.statusIn(row)),
                tenant,
                afterName.getBytes(UTF_8)));
  }

  @Override
  public LogTail tail() {
    return store.tail();
  }

  @Override
  public Set<ClusterId> changedBetween(long after, long upTo, Supplier<Set<ClusterId>> watched) {
    return store.read(
        snapshot -> {
          Set<ClusterId> changed = new HashSet<>();
          Consumer<LogEntry> note =
              entry ->
                  changed.addAll(
                      entry.tenant().isEmpty()
                          ? watched.get()
                          : Set.of(ClusterId.of(StreamId.parse(entry.stream()))));
          snapshot.log().forEach(after, upTo, CHANGES, note);
          return changed;
        });
  }
}
