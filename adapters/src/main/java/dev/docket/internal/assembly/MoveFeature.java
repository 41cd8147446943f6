package dev.docket.internal.assembly;

import dev.docket.internal.delivery.OutboxDispatcher;
import dev.docket.internal.delivery.bulk.JobDispatcher;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.store.move.MoveWriter;
import dev.docket.internal.store.removal.TenantRemover;

/**
 * The parts of one log that a move works with.
 *
 * @param hasSharedEvidence whether the application has an evidence store, which all logs then use
 */
record MoveFeature(
    ReadStore store,
    MoveWriter writer,
    LogTenants tenants,
    EvidenceTable contents,
    boolean hasSharedEvidence,
    OutboxDispatcher effects,
    JobDispatcher jobs,
    TenantRemover remover) {

  MoveStatus status() {
    return store.read(snapshot -> MoveStatus.in(snapshot.log()));
  }
}
