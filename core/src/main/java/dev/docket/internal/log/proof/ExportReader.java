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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an export and checks it as it goes. */
public final class ExportReader {
  private static final int MAX_DOCUMENTS_PER_EVENT = 100_000;

  private static final Pattern LOGS = Pattern.compile("[a-z0-9 -]{1,32000}");
  private static final long UNKNOWN = -1;

  private final ExportLineReader lines;
  private final LogChecker check;
  private final Sink sink;
  private final Consumer<LogEntry> checked;
  private final Set<EvidenceCitation> uncited = new HashSet<>();

  /**
   * Receives an export's contents as they are read. They must be discarded unless the verification
   * ends ok.
   */
  public interface Sink {
    /** {@code events} is the last position, or negative in one tenant's export. */
    void entry(LogEntry entry, long events);

    /** The same document may come again. */
    default void document(EvidenceCitation document, byte[] content) {}

    /** A file's parts come in order, from 0. The same file may come again. */
    default void filePart(EvidenceCitation file, int part, byte[] content) {}

    /** The parts since the last call are all of the file, and match its digest. */
    default void fileEnd(EvidenceCitation file) {}
  }

  /** Decides where each log of an export goes. */
  public interface LogHandler {
    /**
     * Reads one log.
     *
     * @param log its name, or null in an export of one log
     * @param reading must be called once, and gives the result to return
     */
    Verification read(@Nullable String log, Function<Sink, Verification> reading);
  }

  private ExportReader(
      ExportLineReader lines, LogChecker check, Sink sink, Consumer<LogEntry> checked) {
    this.checked = checked;
    this.lines = lines;
    this.check = check;
    this.sink = sink;
  }

  /**
   * Reads to the end or to the first finding. The checkpoint's signature is the caller's to check.
   */
  public static Verification read(InputStream in, @Nullable Checkpoint checkpoint, Sink sink) {
    return readLogs(in, checkpoint, (log, reading) -> reading.apply(sink));
  }

  /** As {@link #read}, with a sink for each log. */
  public static Verification readLogs(
      InputStream in, @Nullable Checkpoint checkpoint, LogHandler handler) {
    var lines = new ExportLineReader(in);
    ExportLine first;
    List<String> logs;
    try {
      first = lines.next();
      logs = first != null && first.has("logs") ? logs(first) : List.of();
    } catch (LogDamageException damage) {
      Supplier<@Nullable ExportLine> damaged =
          () -> {
            throw damage;
          };
      return readLog(lines, damaged, true, checkpoint, (entry, events) -> {}, entry -> {});
    }
    Map<String, Verification> each = new LinkedHashMap<>();
    if (logs.isEmpty()) {
      each.put(
          SeveralLogs.MAIN,
          handler.read(
              null, sink -> readLog(lines, () -> first, true, checkpoint, sink, entry -> {})));
    }
    var handOvers = new HandOverCheck();
    for (String log : logs) {
      boolean last = each.size() == logs.size() - 1;
      Checkpoint own = SeveralLogs.checkpointOf(log, checkpoint);
      Verification read =
          handler.read(
              log,
              sink ->
                  readLog(
                      lines, lines::next, last, own, sink, entry -> handOvers.accept(log, entry)));
      each.put(log, read);
      if (!read.ok()) {
        break;
      }
    }
    List<Finding> between = new ArrayList<>(SeveralLogs.missing(checkpoint, logs));
    if (each.values().stream().allMatch(Verification::ok)) {
      // A file is read once, so a departure's target cannot be looked up.
      between.addAll(handOvers.findings((log, target) -> true));
    }
    return SeveralLogs.join(each, between);
  }

  private static List<String> logs(ExportLine header) {
    requireHeader(header);
    header.requireOnly("docket", "format", "events", "logs");
    List<String> logs = List.of(header.text("logs").split(" ", -1));
    if (!LOGS.matcher(header.text("logs")).matches()
        || logs.contains("")
        || !logs.contains(SeveralLogs.MAIN)
        || Set.copyOf(logs).size() < logs.size()) {
      throw malformed("'logs' must name main and each further log once, with spaces between.");
    }
    return logs;
  }

  private static Verification readLog(
      ExportLineReader lines,
      Supplier<@Nullable ExportLine> header,
      boolean last,
      @Nullable Checkpoint checkpoint,
      Sink sink,
      Consumer<LogEntry> checked) {
    try (var check = new LogChecker(checkpoint)) {
      var reader = new ExportReader(lines, check, sink, checked);
      Runnable reading =
          () -> {
            reader.readAll(events(header.get()));
            if (last && lines.next() != null) {
              throw malformed("The file goes on after its end line.");
            }
          };
      List<Finding> findings =
          check.firstFinding(reading).map(reader::withLineNumber).stream().toList();
      return check.result(findings, 0, List.of());
    }
  }

  private Finding withLineNumber(Finding finding) {
    return finding.line() == null
        ? new Finding(finding.kind(), finding.position(), lines.number(), finding.message())
        : finding;
  }

  private void readAll(long events) {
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
        "The file was cut short: it stops after %s%s events, with no end line."
            .formatted(check.position(), events == UNKNOWN ? "" : " of " + events));
  }

  private static long events(@Nullable ExportLine header) {
    ExportLine line = requireHeader(header);
    if (line.has("tenant")) {
      line.requireOnly("docket", "format", "tenant");
      return UNKNOWN;
    }
    line.requireOnly("docket", "format", "events");
    return line.number("events");
  }

  private static ExportLine requireHeader(@Nullable ExportLine line) {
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
    return line;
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
    checked.accept(entry);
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
        || (events != UNKNOWN && events != check.position())
        || !line.text("link").equals(check.link())) {
      throw malformed("The header, the last event and the end line do not agree.");
    }
  }
}
