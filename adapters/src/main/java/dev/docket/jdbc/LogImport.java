package dev.docket.jdbc;

import dev.docket.error.ErrorCode;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import dev.docket.proof.Citation;
import dev.docket.proof.ExportReader;
import dev.docket.proof.Verification;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Workshop;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;

/**
 * Puts an export into an empty log. It is one transaction, so that a refusal or a kill leaves the
 * log empty.
 */
public final class LogImport implements ExportReader.Sink {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int MAX_WAITING_BYTES = 2 << 20;

  private final DSLContext sql;
  private final Progress progress;
  private final List<LogEntry> waiting = new ArrayList<>();
  private long waitingBytes;
  private final Head found;
  private Head head;

  private LogImport(DSLContext sql, Progress progress) {
    this.sql = sql;
    this.progress = progress;
    found = Head.lock(sql);
    head = found;
  }

  /** Commits only if the verification is ok. Read models are left for the next start to fill. */
  public static Verification run(Database database, InputStream export, Progress progress) {
    return JdbcStore.forWork(database)
        .workAlone(
            PATIENCE,
            workshop -> {
              Verification read = new LogImport(workshop.sql(), progress).read(workshop, export);
              if (read.ok()) {
                workshop.commit();
                database.vendor().sync(workshop.sql());
              }
              return read;
            });
  }

  private Verification read(Workshop workshop, InputStream export) {
    if (head.position() != 0 || workshop.log().head() != 0) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The store holds a log already, and an import takes only an empty one. Choose a new folder or database.");
    }
    Verification read = ExportReader.read(export, null, this);
    if (read.ok()) {
      send();
      head.inEpoch(Catalog.epochAfter(head.epoch())).replace(sql, found);
      sql.execute("delete from docket_read_model");
      sql.execute("delete from docket_snapshot");
    }
    return read;
  }

  @Override
  public void entry(LogEntry entry, long events) {
    waiting.add(entry);
    waitingBytes += entry.payload().length;
    head = head.after(entry);
    if (waitingBytes > MAX_WAITING_BYTES || waiting.size() == LogReader.PAGE) {
      send();
      progress.reached(entry.position(), events);
    }
  }

  @Override
  public void document(Citation document, byte[] content) {
    EvidenceTable.insert(sql, document.tenant(), document.sha256(), content);
  }

  private void send() {
    new EventTable(sql).insert(waiting);
    waiting.clear();
    waitingBytes = 0;
  }
}
