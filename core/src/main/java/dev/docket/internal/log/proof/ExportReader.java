package dev.docket.internal.log.proof;

import static dev.docket.internal.log.proof.ExportLine.malformed;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an export and checks it as it goes. */
public final class ExportReader {
  private static final int MAX_DOCUMENTS_PER_EVENT = 100_000;

  private final ExportLineReader lines;
  private final LogChecker check;
  private final Sink sink;
  private final Set<EvidenceCitation> uncited = new HashSet<>();

  /**
   * Receives an export's contents as they are read. They must be discarded unless the verification
   * ends ok.
   */
  public interface Sink {
    void entry(LogEntry entry, long events);

    /** The same document may come again. */
    default void document(EvidenceCitation document, byte[] content) {}
  }

  private ExportReader(InputStream in, LogChecker check, Sink sink) {
    this.lines = new ExportLineReader(in);
    this.check = check;
    this.sink = sink;
  }

  /**
   * Reads to the end or to the first finding. The checkpoint's signature is the caller's to check.
   */
  public static Verification read(InputStream in, @Nullable Checkpoint checkpoint, Sink sink) {
    try (var check = new LogChecker(checkpoint)) {
      var reader = new ExportReader(in, check, sink);
      List<Finding> findings =
          check.firstFinding(reader::readAll).map(reader::withLineNumber).stream().toList();
      return check.result(findings, 0, List.of());
    }
  }

  private Finding withLineNumber(Finding finding) {
    return finding.line() == null
        ? new Finding(finding.kind(), finding.position(), lines.number(), finding.message())
        : finding;
  }

  private void readAll() {
    long events = header(lines.next());
    for (ExportLine line = lines.next(); line != null; line = lines.next()) {
      if (line.has("end")) {
        end(line, events);
        return;
      } else if (line.has("evidence")) {
        document(line);
      } else {
        entry(line.entry(), events);
      }
    }
    throw malformed(
        "The file was cut short: it stops after %s of %s events, with no end line."
            .formatted(check.position(), events));
  }

  private static long header(@Nullable ExportLine line) {
    if (line == null || !line.has("docket") || !line.text("docket").equals("export")) {
      throw malformed("This is not a Docket export: it does not start with an export's header.");
    }
    long format = line.number("format");
    if (format < 1 || format > LogFormat.VERSION) {
      throw new LogDamageException(
          Finding.of(
              Kind.FORMAT,
              "The export is in format %s, and this Docket reads formats 1 to %s. Upgrade Docket."
                  .formatted(format, LogFormat.VERSION)));
    }
    line.requireOnly("docket", "format", "events");
    return line.number("events");
  }

  private void document(ExportLine line) {
    line.requireOnly("evidence", "tenant", "base64");
    var document = new EvidenceCitation(line.text("tenant"), line.text("evidence"));
    byte[] content = line.bytes("base64");
    if (!document.matches(content)) {
      throw new LogDamageException(
          Finding.of(Kind.EVIDENCE, "The document does not match its hash."));
    }
    uncited.add(document);
    if (uncited.size() > MAX_DOCUMENTS_PER_EVENT) {
      requireCited();
    }
    check.supplied(document);
    sink.document(document, content);
  }

  private void entry(LogEntry entry, long events) {
    for (EvidenceCitation document : check.accept(entry, lines.number())) {
      check.cited(document, lines.number());
      uncited.remove(document);
    }
    requireCited();
    sink.entry(entry, events);
  }

  private void requireCited() {
    if (!uncited.isEmpty()) {
      throw new LogDamageException(
          Finding.of(Kind.EVIDENCE, "A document before this line is not cited by it."));
    }
  }

  private void end(ExportLine line, long events) {
    requireCited();
    line.requireOnly("end", "link");
    if (line.number("end") > check.position()) {
      throw check.gap();
    }
    if (line.number("end") != check.position()
        || events != check.position()
        || !line.text("link").equals(check.link())) {
      throw malformed("The header, the last event and the end line do not agree.");
    }
    if (lines.next() != null) {
      throw malformed("The file goes on after its end line.");
    }
  }
}
