package dev.docket.internal.log.proof;

import static dev.docket.internal.log.proof.ExportLine.malformed;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.io.InputStream;
import java.security.MessageDigest;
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

    /** A file's parts come in order, from 0. The same file may come again. */
    default void filePart(EvidenceCitation file, int part, byte[] content) {}

    /** The parts since the last call are all of the file, and match its digest. */
    default void fileEnd(EvidenceCitation file) {}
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
    ExportLine line = lines.next();
    while (line != null) {
      if (line.has("end")) {
        end(line, events);
        return;
      } else if (line.has("file")) {
        line = file(line);
        continue;
      } else if (line.has("evidence")) {
        document(line);
      } else {
        entry(line.entry(), events);
      }
      line = lines.next();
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
    var document = new EvidenceCitation(line.text("tenant"), line.text("evidence"), false);
    byte[] content = line.bytes("base64");
    MessageDigest digest = Sha256.start();
    digest.update(content);
    supplied(document, digest);
    sink.document(document, content);
  }

  /** Reads a file's parts, and returns the line that follows them. */
  private @Nullable ExportLine file(ExportLine first) {
    var file = new EvidenceCitation(first.text("tenant"), first.text("file"), true);
    MessageDigest digest = Sha256.start();
    ExportLine line = first;
    long bytes = 0;
    for (int part = 0; line != null && isPartOf(file, line); part++) {
      line.requireOnly("file", "tenant", "part", "base64");
      byte[] content = line.bytes("base64");
      if (line.number("part") != part
          || bytes != (long) part * EvidenceCitation.FILE_PART_BYTES
          || content.length > EvidenceCitation.FILE_PART_BYTES) {
        throw new LogDamageException(
            Finding.of(
                Kind.EVIDENCE,
                "A part of the file is missing, out of place or of the wrong size."));
      }
      bytes += content.length;
      digest.update(content);
      sink.filePart(file, part, content);
      line = lines.next();
    }
    if (line != null) {
      supplied(file, digest);
      sink.fileEnd(file);
    }
    return line;
  }

  private static boolean isPartOf(EvidenceCitation file, ExportLine line) {
    return line.has("file")
        && line.text("file").equals(file.sha256())
        && line.text("tenant").equals(file.tenant());
  }

  private void supplied(EvidenceCitation cited, MessageDigest digest) {
    if (!cited.matches(digest)) {
      throw new LogDamageException(
          Finding.of(Kind.EVIDENCE, "The " + cited.noun() + " does not match its hash."));
    }
    uncited.add(cited);
    if (uncited.size() > MAX_DOCUMENTS_PER_EVENT) {
      requireCited();
    }
    check.supplied(cited);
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
          Finding.of(Kind.EVIDENCE, "A document or file before this line is not cited by it."));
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
