package dev.docket.internal.projection.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ListClusters;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.Cluster;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.admission.cluster.MutateCluster;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.ReceiptKey;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.axonframework.modelling.command.Repository;

/**
 * Stores clusters in the event log. The {@link Cluster} aggregate decides commands, and the cluster
 * index answers reads.
 */
public final class LogAdmissionStore implements AdmissionStore {
  private static final Set<String> JOURNAL = LogFormat.CODEC.namesOf(ClusterIndex.MODEL.events());

  private final ReadStore store;
  private final WriterGateway writer;

  public LogAdmissionStore(
      ReadStore store,
      WriterGateway writer,
      AggregateRepositories aggregates,
      WriterReadModels live) {
    this.store = store;
    this.writer = writer;
    Repository<Cluster> clusters = aggregates.cached(Cluster.class);
    writer.handle(
        MutateCluster.class, proposal -> decide(proposal, clusters, ReceiptIndex.in(live)));
  }

  @Override
  public <T> T read(ClusterId cluster, Function<ClusterView, T> reader) {
    return store.read(snapshot -> reader.apply(new IndexedClusterView(snapshot, cluster)));
  }

  @Override
  public CompletableFuture<ClusterOutcome> commit(MutateCluster proposal) {
    return writer.send(proposal);
  }

  @Override
  public List<ListClusters.Entry> clusters(String tenant, String afterName, int limit) {
    return store.read(
        snapshot ->
            JdbcStatements.query(
                snapshot.sql(),
                "select name, status from "
                    + snapshot.catalog().version(ClusterIndex.MODEL).name(ClusterIndex.CLUSTERS)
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
  public Set<ClusterId> changedBetween(long after, long upTo) {
    return store.read(
        snapshot -> {
          Set<ClusterId> changed = new HashSet<>();
          snapshot
              .log()
              .forEach(
                  after,
                  upTo,
                  JOURNAL,
                  entry -> changed.add(ClusterId.of(StreamId.parse(entry.stream()))));
          return changed;
        });
  }

  private static ClusterOutcome decide(
      MutateCluster proposal, Repository<Cluster> clusters, ReceiptLookup receipts) {
    ClusterId id = proposal.cluster();
    Optional<ClusterReceipt> earlier =
        receipts.find(ReceiptKey.of(id.stream(), proposal.key())).map(ClusterReceipt.class::cast);
    return AggregateRepositories.open(clusters, id.stream(), () -> new Cluster(id))
        .invoke(cluster -> cluster.decide(proposal, earlier));
  }
}
