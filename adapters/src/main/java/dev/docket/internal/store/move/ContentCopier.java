package dev.docket.internal.store.move;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.projection.bulk.JobReader;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.EvidenceTable;
import dev.docket.internal.store.FileTable;
import dev.docket.internal.store.file.UploadTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jooq.DSLContext;

/**
 * Copies what a tenant has outside the log: documents, files and uploads. Copying any of it again
 * changes nothing. Every write goes through the target's writer, so a step that comes late stores
 * nothing that a cancellation has cleared or an erasure has deleted.
 */
public final class ContentCopier {

  private static final long BYTES_PER_COMMIT = 1 << 20;
  private static final int UPLOADS_PER_COMMIT = 1_000;

  private final String tenant;
  private final EvidenceTable source;
  private final EvidenceTable target;
  private final MoveWriter writer;
  private final MoveStatus seen;
  private final boolean isShared;
  private final List<Consumer<DSLContext>> pending = new ArrayList<>();
  private long pendingBytes;

  /** False once the target has refused a write, as it will all the rest. */
  private boolean isCurrent = true;

  /**
   * @param seen the target's status, which every write to it depends on
   * @param isShared whether an application's evidence store, which all logs use, has what records
   *     cite
   */
  public ContentCopier(
      String tenant,
      EvidenceTable source,
      EvidenceTable target,
      MoveWriter writer,
      MoveStatus seen,
      boolean isShared) {
    this.tenant = tenant;
    this.source = source;
    this.target = target;
    this.writer = writer;
    this.seen = seen;
    this.isShared = isShared;
  }

  /** Copies what some entries cite. What the source has lost stays lost, for verify to report. */
  public void copyCited(List<LogEntry> entries) {
    if (isShared) {
      return;
    }
    entries.stream()
        .flatMap(entry -> EvidenceCitation.in(entry).stream())
        .distinct()
        .takeWhile(cited -> isCurrent)
        .forEach(
            cited -> {
              if (cited.isFile()) {
                addFile(cited.sha256());
              } else {
                addDocument(cited.sha256());
              }
            });
    commit();
  }

  /** Copies the requests of the jobs that are running, which no event cites. */
  public void copyJobInputs() {
    source
        .store()
        .read(snapshot -> new JobReader(snapshot).inputs(tenant))
        .forEach(this::addDocument);
    commit();
  }

  /** Copies the uploads that the target lacks or has in an older state. */
  public void copyUploads() {
    for (List<UploadTable.Row> page = uploads(source.store(), "");
        isCurrent && !page.isEmpty();
        page = uploads(source.store(), page.get(page.size() - 1).handle())) {
      List<String> handles = page.stream().map(UploadTable.Row::handle).toList();
      Set<UploadTable.Row> known =
          Set.copyOf(
              target
                  .store()
                  .read(snapshot -> new UploadTable(snapshot.sql()).rows(tenant, handles)));
      List<UploadTable.Row> changed = page.stream().filter(row -> !known.contains(row)).toList();
      for (UploadTable.Row row : changed) {
        if (isCurrent && row.stored() && !isShared) {
          addFile(row.file().sha256());
        }
      }
      if (!changed.isEmpty()) {
        pending.add(sql -> new UploadTable(sql).replace(tenant, changed));
        commit();
      }
    }
  }

  private List<UploadTable.Row> uploads(ReadStore store, String after) {
    return store.read(
        snapshot -> new UploadTable(snapshot.sql()).page(tenant, after, UPLOADS_PER_COMMIT));
  }

  private void addDocument(String sha256) {
    source
        .get(tenant, sha256)
        .ifPresent(content -> add(content.length, sql -> target.put(tenant, sha256, content)));
  }

  private void addFile(String sha256) {
    source
        .files()
        .offerMissing(
            target.files(),
            tenant,
            sha256,
            (part, content) -> {
              add(content.length, sql -> FileTable.insert(sql, tenant, sha256, part, content));
              return isCurrent;
            });
  }

  private void add(int bytes, Consumer<DSLContext> write) {
    pending.add(write);
    pendingBytes += bytes;
    if (pendingBytes >= BYTES_PER_COMMIT) {
      commit();
    }
  }

  private void commit() {
    List<Consumer<DSLContext>> writes = List.copyOf(pending);
    pending.clear();
    pendingBytes = 0;
    if (isCurrent && !writes.isEmpty()) {
      isCurrent =
          writer.change(seen, turn -> writes.forEach(write -> write.accept(turn.live().sql())));
    }
  }
}
