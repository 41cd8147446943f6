package dev.docket.internal.store.move;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.store.file.UploadTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies what a tenant has outside the log: documents, files and uploads. Copying any of it again
 * changes nothing.
 *
 * @param seen the target's status, which every write to it depends on
 * @param isShared whether an application's evidence store, which all logs use, has what records
 *     cite
 */
public record ContentCopier(
    String tenant,
    EvidenceTable source,
    EvidenceTable target,
    MoveWriter writer,
    MoveStatus seen,
    boolean isShared) {

  private static final long DOCUMENT_BYTES_PER_COMMIT = 1 << 20;
  private static final int UPLOADS_PER_COMMIT = 1_000;

  /** Copies what some entries cite. What the source has lost stays lost, for verify to report. */
  public void copyCited(List<LogEntry> entries) {
    if (isShared) {
      return;
    }
    Set<String> documents = new LinkedHashSet<>();
    entries.stream()
        .flatMap(entry -> EvidenceCitation.in(entry).stream())
        .distinct()
        .forEach(
            cited -> {
              if (cited.isFile()) {
                source.files().copyTo(target.files(), tenant, cited.sha256());
              } else {
                documents.add(cited.sha256());
              }
            });
    copyDocuments(documents);
  }

  /** Copies the requests of the jobs that are running, which no event cites. */
  public void copyJobInputs() {
    copyDocuments(source.store().read(snapshot -> new JobReader(snapshot).inputs(tenant)));
  }

  /** Copies the uploads that the target lacks or has in an older state. */
  public void copyUploads() {
    for (List<UploadTable.Row> page = uploads(source.store(), "");
        !page.isEmpty();
        page = uploads(source.store(), page.get(page.size() - 1).handle())) {
      List<String> handles = page.stream().map(UploadTable.Row::handle).toList();
      Set<UploadTable.Row> known =
          Set.copyOf(
              target
                  .store()
                  .read(snapshot -> new UploadTable(snapshot.sql()).rows(tenant, handles)));
      List<UploadTable.Row> changed = page.stream().filter(row -> !known.contains(row)).toList();
      for (UploadTable.Row row : changed) {
        if (row.stored() && !isShared) {
          source.files().copyTo(target.files(), tenant, row.file().sha256());
        }
      }
      if (!changed.isEmpty()) {
        writer.change(seen, turn -> new UploadTable(turn.live().sql()).replace(tenant, changed));
      }
    }
  }

  private List<UploadTable.Row> uploads(ReadStore store, String after) {
    return store.read(
        snapshot -> new UploadTable(snapshot.sql()).page(tenant, after, UPLOADS_PER_COMMIT));
  }

  private void copyDocuments(Collection<String> sha256s) {
    Map<String, byte[]> pending = new HashMap<>();
    long bytes = 0;
    for (String sha256 : sha256s) {
      byte[] content = source.get(tenant, sha256).orElse(null);
      if (content != null) {
        pending.put(sha256, content);
        bytes += content.length;
      }
      if (bytes >= DOCUMENT_BYTES_PER_COMMIT) {
        store(pending);
        pending.clear();
        bytes = 0;
      }
    }
    store(pending);
  }

  private void store(Map<String, byte[]> documents) {
    if (!documents.isEmpty()) {
      writer.change(
          seen,
          turn -> documents.forEach((sha256, content) -> target.put(tenant, sha256, content)));
    }
  }
}
