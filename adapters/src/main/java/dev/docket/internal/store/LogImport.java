package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Verification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Puts an export into an empty log. It is one transaction, so that a refusal or a kill leaves the
 * log empty.
 */
public final class LogImport implements ExportReader.Sink {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final DSLContext sql;
  private final ProgressListener progress;
  private final JdbcLogAppender appender;
  private final LogHead found;

  private LogImport(DSLContext sql, ProgressListener progress) {
    this.sql = sql;
    this.progress = progress;
    found = LogHead.lock(sql);
    appender = new JdbcLogAppender(sql, 0);
    appender.moveTo(found);
  }

  /**
   * Commits only if the verification is ok. Read models are left for the next start to fill. With
   * no evidence store, documents and files go into the log's own database.
   */
  public static Verification run(
      Database database,
      @Nullable EvidenceStore evidence,
      Function<ExportReader.Sink, Verification> export,
      ProgressListener progress) {
    return new JobConnections(database)
        .runExclusive(
            LOCK_TIMEOUT,
            jobConnection -> {
              Verification read =
                  new LogImport(jobConnection.sql(), progress)
                      .read(jobConnection, evidence, export);
              if (read.ok()) {
                jobConnection.commit();
                database.sync(jobConnection.sql());
              }
              return read;
            });
  }

  private Verification read(
      JobConnection jobConnection,
      @Nullable EvidenceStore evidence,
      Function<ExportReader.Sink, Verification> export) {
    if (found.position() != 0 || jobConnection.log().head() != 0) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "The store holds a log already, and an import takes only an empty one. Choose a new folder or database.");
    }
    Verification read = evidence == null ? export.apply(this) : readInto(evidence, export);
    if (read.ok()) {
      appender.flushAndMerge(); // The log may end within a removal.
      appender.head().inNextEpoch().replace(sql, found);
      sql.execute("delete from docket_read_model");
      new SnapshotTable(sql).deleteAll();
    }
    return read;
  }

  private Verification readInto(
      EvidenceStore evidence, Function<ExportReader.Sink, Verification> export) {
    try (var sink = new EvidenceImport(this, evidence)) {
      return export.apply(sink);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void entry(LogEntry entry, long events) {
    appender.append(entry);
    if (entry.position() % LogReader.PAGE == 0) {
      progress.reached(entry.position(), events);
    }
  }

  @Override
  public void document(EvidenceCitation document, byte[] content) {
    EvidenceTable.insert(sql, document.tenant(), document.sha256(), content);
  }

  @Override
  public void filePart(EvidenceCitation file, int part, byte[] content) {
    FileTable.insert(sql, file.tenant(), file.sha256(), part, content);
  }
}
