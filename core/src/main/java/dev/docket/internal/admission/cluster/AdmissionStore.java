package dev.docket.internal.admission.cluster;

import dev.docket.admission.ListClusters;
import dev.docket.internal.log.LogTail;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where clusters are kept. {@code AdmissionStoreContract} in the fixtures says what must hold. */
public interface AdmissionStore {
  /** Runs a reader on one cluster as it stood at one moment, after every acknowledged commit. */
  <T> T read(ClusterId cluster, Function<ClusterView, T> reader);

  /**
   * Decides by {@link ClusterDecider#decide} and appends the outcome's events, with no other commit
   * in between. Completes once they are durable.
   */
  CompletableFuture<ClusterOutcome> commit(ClusterCommand command, BooleanSupplier cancelled);

  /** A tenant's clusters that have a journal, in the order of their names' UTF-8 bytes. */
  List<ListClusters.Entry> clusters(String tenant, String afterName, int limit);

  /** The durable head of the log, which advances with commits from any node. */
  LogTail tail();

  /**
   * The clusters with a journal event at {@code after < position <= upTo}. If a tenant left the log
   * there, also those that {@code watched} gives.
   */
  Set<ClusterId> changedBetween(long after, long upTo, Supplier<Set<ClusterId>> watched);
}
