package dev.docket.internal.log.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes an export: a header line, the entries, and an end line. Each document or file precedes the
 * first entry that cites it.
 */
public final class ExportWriter {
  private final OutputStream out;
  private long position;
  private byte[] link = HashChain.origin();

  public ExportWriter(OutputStream out, int format, long events) {
    this(out, header(format).put("events", events));
  }

  /** For one tenant's export, whose length is not known in advance. */
  public ExportWriter(OutputStream out, int format, String tenant) {
    this(out, header(format).put("tenant", tenant));
  }

  private ExportWriter(OutputStream out, ObjectNode header) {
    this.out = new BufferedOutputStream(out, 1 << 16);
    line(header);
  }

  /** Writes the line that begins a file of several exports, which must follow in this order. */
  public static void listLogs(OutputStream out, List<String> logs, long events) {
    ObjectNode header =
        header(LogFormat.OLDEST_WRITTEN).put("events", events).put("logs", String.join(" ", logs));
    try {
      out.write((Json.text(header) + "\n").getBytes(UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static ObjectNode header(int format) {
    return Json.object().put("docket", "export").put("format", format);
  }

  public void document(EvidenceCitation document, byte[] content) {
    line(
        Json.object()
            .put("evidence", document.sha256())
            .put("tenant", document.tenant())
            .put("base64", content));
  }

  /** Writes a line for each part of a file, and one for an empty file. */
  public void file(EvidenceCitation file, InputStream content) throws IOException {
    byte[] bytes = content.readNBytes(EvidenceCitation.FILE_PART_BYTES);
    for (int part = 0; part == 0 || bytes.length > 0; part++) {
      line(
          Json.object()
              .put("file", file.sha256())
              .put("tenant", file.tenant())
              .put("part", part)
              .put("base64", bytes));
      bytes = content.readNBytes(EvidenceCitation.FILE_PART_BYTES);
    }
  }

  public void entry(LogEntry entry) {
    byte[] columns =
        Json.bytes(
            Json.object()
                .put("position", entry.position())
                .put("stream", entry.stream())
                .put("sequence", entry.sequence())
                .put("type", entry.type())
                .put("revision", entry.revision())
                .put("tenant", entry.tenant())
                .put("time_us", entry.timeMicros())
                .put("link", HexFormat.of().formatHex(entry.link())));
    write(Arrays.copyOf(columns, columns.length - 1)); // Without its closing brace.
    if (entry.isRedacted()) {
      write(",\"digest\":\"" + HexFormat.of().formatHex(entry.linkedDigest()) + '"');
    }
    writeVerbatim("metadata", entry.metadata());
    writeVerbatim("payload", entry.payload());
    write("}\n");
    position = entry.position();
    link = entry.link();
  }

  /** Writes the end line and flushes. A reader treats an export without that line as truncated. */
  public void end() {
    line(Json.object().put("end", position).put("link", HexFormat.of().formatHex(link)));
    try {
      out.flush();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Writes hashed bytes unchanged, or in Base64 if they are not a JSON object on one line.
   * Serializing them again could alter them.
   */
  private void writeVerbatim(String name, byte[] bytes) {
    write(",\"" + name + "\":");
    if (isObjectOnOneLine(bytes)) {
      write(bytes);
    } else {
      write('"' + Base64.getEncoder().encodeToString(bytes) + '"');
    }
  }

  private static boolean isObjectOnOneLine(byte[] bytes) {
    for (byte each : bytes) {
      if (each == '\n' || each == '\r') {
        return false;
      }
    }
    if (bytes.length < 2 || bytes[0] != '{' || bytes[bytes.length - 1] != '}') {
      return false;
    }
    try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
      parser.nextToken();
      return parser.skipChildren().nextToken() == null;
    } catch (JacksonException notJson) {
      return false;
    }
  }

  private void line(ObjectNode value) {
    write(Json.bytes(value));
    write("\n");
  }

  private void write(String text) {
    write(text.getBytes(UTF_8));
  }

  private void write(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
