package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.support.TemporaryFiles;
import dev.docket.internal.support.TimeLimitedEvidenceStore;
import dev.docket.port.EvidenceStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Puts an export's documents and files into an application's evidence store, and passes its entries
 * on. A file waits in a temporary one until it is known to be whole.
 */
final class EvidenceImport implements ExportReader.Sink, AutoCloseable {
  private final ExportReader.Sink log;
  private final TimeLimitedEvidenceStore evidence;
  private @Nullable FileChannel spool;

  EvidenceImport(ExportReader.Sink log, EvidenceStore evidence) {
    this.log = log;
    this.evidence = new TimeLimitedEvidenceStore(evidence);
  }

  @Override
  public void entry(LogEntry entry, long events) {
    log.entry(entry, events);
  }

  @Override
  public void document(EvidenceCitation document, byte[] content) {
    requireRoom(document, content.length, evidence.maxBytes());
    evidence.put(document.tenant(), document.sha256(), content);
  }

  @Override
  public void filePart(EvidenceCitation file, int part, byte[] content) {
    try {
      if (spool == null) {
        spool = TemporaryFiles.open();
      }
      Channels.newOutputStream(spool).write(content);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void fileEnd(EvidenceCitation file) {
    try (FileChannel whole = requireNonNull(spool)) {
      spool = null;
      requireRoom(file, whole.size(), evidence.maxFileBytes());
      evidence.putFile(
          file.tenant(), file.sha256(), whole.size(), Channels.newInputStream(whole.position(0)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void requireRoom(EvidenceCitation cited, long bytes, long maxBytes) {
    if (bytes > maxBytes) {
      throw ErrorCode.TOO_LARGE.refusal(
          "The %s %s has %s bytes, and the evidence store takes %s. Nothing was imported."
              .formatted(cited.noun(), cited.sha256(), bytes, maxBytes));
    }
  }

  @Override
  public void close() throws IOException {
    evidence.close();
    if (spool != null) {
      spool.close();
    }
  }
}
