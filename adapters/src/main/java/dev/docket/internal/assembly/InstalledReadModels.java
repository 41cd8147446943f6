package dev.docket.internal.assembly;

import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.bulk.JobModel;
import dev.docket.internal.projection.cluster.ClusterIndex;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.outbox.OutboxModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.tenancy.DirectoryModel;
import dev.docket.internal.projection.tenancy.TenantIndex;
import java.util.List;

/** Lists every read model. Startup, rebuild and verification all go by these two lists. */
final class InstalledReadModels {
  /** Updated by the writer, in the log's transaction. */
  static final List<ReadModel<?>> SYNCHRONOUS =
      List.of(
          ReceiptIndex.MODEL,
          ClusterIndex.MODEL,
          InstanceReadModel.MODEL,
          OutboxModel.MODEL,
          JobModel.MODEL,
          DirectoryModel.MODEL);

  private InstalledReadModels() {}

  /** As {@link #SYNCHRONOUS}, with caches that fit a log's share of the heap. */
  static List<ReadModel<?>> synchronous(LogShare share) {
    var instances =
        InstanceReadModel.withCacheBytes(share.cacheBytes(InstanceReadModel.CACHE_BYTES));
    return SYNCHRONOUS.stream()
        .<ReadModel<?>>map(model -> model.equals(InstanceReadModel.MODEL) ? instances : model)
        .toList();
  }

  /** Updated after the commit, when they are next read. */
  static List<AsyncReadModel> asynchronous(RecordIndex index) {
    return List.of(index, HistoryReadModel.MODEL, TenantIndex.MODEL);
  }
}
