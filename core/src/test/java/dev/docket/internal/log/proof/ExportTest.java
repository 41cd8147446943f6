package dev.docket.internal.log.proof;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ExportTest {
  private static final byte[] DOCUMENT = {0, 1, 2};
  private static final String SPACED = "{ \"action\":\"\\u00e9 é\", \"version\":2 }";
  private static final String BROKEN_OVER_LINES = "{\"action\":\"a\",\n\"version\":3}";
  private static final String JOURNAL =
      "{\"evidence\":[{\"name\":\"n\",\"sha256\":\"" + Sha256.hex(DOCUMENT) + "\"}]}";

  /** A header, two events, a document, the event that cites it, and the end. */
  private final String export = export("instance.deleted");

  @Test
  void hashedBytesComeBackExactlyAndAreReadableWhereTheyCanBe() {
    List<String> payloads = new ArrayList<>();
    Verification read =
        ExportReader.read(
            new ByteArrayInputStream(export.getBytes(UTF_8)),
            null,
            (entry, events) -> payloads.add(new String(entry.payload(), UTF_8)));
    assertThat(read.findings()).isEmpty();
    assertThat(payloads).containsExactly(SPACED, BROKEN_OVER_LINES, JOURNAL);
    assertThat(export).contains(SPACED, JOURNAL).hasLineCount(6);
  }

  @Test
  void aByteOrderMarkCarriageReturnsAndBlankLinesChangeNothing() {
    assertThat(read(export.replace('\n', '\r'))).isEqualTo(read(export));
    assertRefused((export + export).replace("\n", "\r\n"), Kind.FILE, 7, "goes on");
    assertThat(read("\uFEFF\r\n" + export.replace("\n", "\r\n \r\n  ").strip()))
        .isEqualTo(read(export));
  }

  @Test
  void aFileCutAtAnyByteOrWithAnyByteChangedIsRefused() {
    byte[] whole = export.getBytes(UTF_8);
    for (int i = 0; i < whole.length - 1; i++) {
      assertThat(read(new ByteArrayInputStream(whole, 0, i)).ok()).as("cut at %s", i).isFalse();
      byte[] changed = whole.clone();
      changed[i] ^= 0x10;
      assertThat(read(new ByteArrayInputStream(changed)).ok()).as("byte %s", i).isFalse();
    }
  }

  @Test
  void aRefusalNamesItsLine() {
    assertRefused(export.replace("\"version\":2", "\"version\":4"), Kind.LINK, 2, "altered");
    assertRefused(export.replace("AAEC", "AAED"), Kind.EVIDENCE, 4, "hash");
    assertRefused(edited(lines -> lines.remove(1)), Kind.POSITION, 2, "missing");
    assertRefused(edited(lines -> lines.remove(3)), Kind.EVIDENCE, 4, "missing");
    assertRefused(edited(lines -> lines.remove(5)), Kind.FILE, 5, "cut short");
    assertRefused(edited(lines -> Collections.swap(lines, 2, 3)), Kind.EVIDENCE, 4, "not cited");
    assertRefused(export + export, Kind.FILE, 7, "goes on");
    assertRefused("{}", Kind.FILE, 1, "not a Docket export");
  }

  @Test
  void whatANewerDocketWroteIsRefusedAsSuch() {
    assertRefused(export.replace("\"format\":2", "\"format\":3"), Kind.FORMAT, 1, "Upgrade");
    assertRefused(export("instance.merged"), Kind.FORMAT, 2, "instance.merged");
  }

  @Test
  void anotherEncodingAndAnEndlessLineAreRefused() {
    assertThat(read(new ByteArrayInputStream(export.getBytes(UTF_16))).ok()).isFalse();
    var endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            Arrays.fill(into, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    assertThat(read(endless).findings().get(0).message()).contains("longer than 64 MiB");
  }

  @Test
  void marksThatSpilledToFilesAreJudgedInOrder() {
    try (var marks = new SpillingIndex()) {
      for (long n = 0; n < 3_000; n++) {
        marks.add("key" + n % 3, new SpillingIndex.Entry(n == 1_234 || n == 2_000 ? 0 : n, n, 0));
      }
      assertThat(
              marks.firstViolation(
                  (before, mark) -> before.isEmpty() || before.get().value() < mark.value()))
          .contains(new SpillingIndex.Entry(0, 1_234, 0));
    }
  }

  private static String export(String type) {
    var bytes = new ByteArrayOutputStream();
    var writer = new ExportWriter(bytes, LogFormat.VERSION, 3);
    byte[] link = HashChain.origin();
    long position = 0;
    for (String payload : List.of(SPACED, BROKEN_OVER_LINES, JOURNAL)) {
      boolean cites = payload.equals(JOURNAL);
      if (cites) {
        writer.document(new EvidenceCitation("t", Sha256.hex(DOCUMENT), false), DOCUMENT);
      }
      position++;
      LogEntry entry =
          new LogEntry(
                  position,
                  "k/t/" + position,
                  0,
                  cites ? "action.journal" : type,
                  1,
                  "t",
                  5,
                  "{\"left\":0}".getBytes(UTF_8),
                  payload.getBytes(UTF_8),
                  link)
              .chainedTo(link);
      writer.entry(entry);
      link = entry.link();
    }
    writer.end();
    return bytes.toString(UTF_8);
  }

  private String edited(Consumer<List<String>> edit) {
    List<String> lines = new ArrayList<>(export.lines().toList());
    edit.accept(lines);
    return String.join("\n", lines);
  }

  private static void assertRefused(String text, Kind kind, long line, String words) {
    Finding finding = read(text).findings().get(0);
    assertThat(finding).extracting(Finding::kind, Finding::line).containsExactly(kind, line);
    assertThat(finding.message()).contains(words);
  }

  private static Verification read(String text) {
    return read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static Verification read(InputStream in) {
    return ExportReader.read(in, null, (entry, events) -> {});
  }
}
