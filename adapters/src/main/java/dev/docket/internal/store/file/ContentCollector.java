package dev.docket.internal.store.file;

import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.store.JdbcBatchStore;
import dev.docket.port.EvidenceStore;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Deletes documents and files that no record cites and no upload holds. It runs on the writer's
 * thread, so nothing can cite one between the check and the deletion.
 */
public record ContentCollector(
    WriterReadModels live, JdbcBatchStore batch, EvidenceStore evidence) {
  /**
   * Deletes some uploads, and each candidate that nothing else needs. If the evidence store
   * refuses, nothing in the database has changed.
   *
   * @param candidates by digest, the positions of the records whose citations do not count
   */
  public void collect(
      String tenant, Set<String> handles, Map<String, Set<Long>> candidates, CurrentIndex index) {
    var uploads = new UploadTable(live.sql());
    var mentions = new RecordMentions(live.sql(), index.version());
    // The index may have moved on. A record that it holds must not also count as the log's tail.
    long indexed =
        AsyncReadModelRunner.position(live.sql(), index.version()).orElse(index.position());
    Set<String> unused = new HashSet<>();
    candidates.forEach(
        (sha256, records) -> {
          if (!mentions.isCitedBeyond(records, tenant, sha256)
              && handles.containsAll(uploads.awaiting(tenant, sha256))) {
            unused.add(sha256);
          }
        });
    if (!unused.isEmpty()) {
      live.log()
          .forEach(
              indexed,
              batch.position(),
              EvidenceCitation.CITING_TYPES,
              entry -> {
                if (entry.tenant().equals(tenant)) {
                  EvidenceCitation.in(entry).forEach(cited -> unused.remove(cited.sha256()));
                }
              });
    }
    if (!unused.isEmpty()) {
      evidence.deleteAll(tenant, Set.copyOf(unused));
    }
    uploads.deleteAllOf(tenant, unused);
    uploads.delete(tenant, handles);
  }
}
