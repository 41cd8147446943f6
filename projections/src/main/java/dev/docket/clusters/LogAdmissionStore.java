package dev.docket.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.ClusterId;
import dev.docket.admission.ListClusters;
import dev.docket.admission.cluster.AdmissionStore;
import dev.docket.admission.cluster.Cluster;
import dev.docket.admission.cluster.ClusterReceipt;
import dev.docket.admission.cluster.ClusterView;
import dev.docket.admission.cluster.Outcome;
import dev.docket.admission.cluster.Proposal;
import dev.docket.format.Format;
import dev.docket.log.LogTail;
import dev.docket.log.StreamId;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.Statements;
import dev.docket.readmodel.Store;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.receipt.Receipts;
import dev.docket.receipts.ReceiptIndex;
import dev.docket.writer.Aggregates;
import dev.docket.writer.Writer;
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
  private static final Set<String> JOURNAL = Format.CODEC.namesOf(ClusterIndex.MODEL.events());

  private final Store store;
  private final Writer writer;

  public LogAdmissionStore(Store store, Writer writer, Aggregates aggregates, LiveModels live) {
    this.store = store;
    this.writer = writer;
    Repository<Cluster> clusters = aggregates.cached(Cluster.class);
    writer.handle(Proposal.class, proposal -> decide(proposal, clusters, ReceiptIndex.in(live)));
  }

  @Override
  public <T> T read(ClusterId cluster, Function<ClusterView, T> reader) {
    return store.read(snapshot -> reader.apply(new IndexedCluster(snapshot, cluster)));
  }

  @Override
  public CompletableFuture<Outcome> commit(Proposal proposal) {
    return writer.send(proposal);
  }

  @Override
  public List<ListClusters.Entry> clusters(String tenant, String afterName, int limit) {
    return store.read(
        snapshot ->
            Statements.query(
                snapshot.sql(),
                "select name, status from "
                    + snapshot.catalog().edition(ClusterIndex.MODEL).name(ClusterIndex.CLUSTERS)
                    + " where tenant = ? and name > ? order by tenant, name limit "
                    + limit,
                row ->
                    new ListClusters.Entry(
                        new String(row.getBytes("name"), UTF_8), IndexedCluster.statusIn(row)),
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

  private static Outcome decide(
      Proposal proposal, Repository<Cluster> clusters, Receipts receipts) {
    ClusterId id = proposal.cluster();
    Optional<ClusterReceipt> earlier =
        receipts.find(ReceiptSlot.of(id.stream(), proposal.key())).map(ClusterReceipt.class::cast);
    return Aggregates.open(clusters, id.stream(), () -> new Cluster(id))
        .invoke(cluster -> cluster.decide(proposal, earlier));
  }
}
