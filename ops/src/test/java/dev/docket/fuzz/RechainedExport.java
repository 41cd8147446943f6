package dev.docket.fuzz;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.internal.web.http.JsonBodyParser;
import dev.docket.proof.Verification;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Converts a log to one JSON array, and any such array back to an export with a valid hash chain.
 */
final class RechainedExport {
  private RechainedExport() {}

  static byte[] of(byte[] export) {
    ArrayNode all = Json.array();
    ExportReader.read(
        new ByteArrayInputStream(export),
        null,
        (entry, events) ->
            all.addObject()
                .put("stream", entry.stream())
                .put("sequence", entry.sequence())
                .put("type", entry.type())
                .put("tenant", entry.tenant())
                .put("digest", entry.originalDigest())
                .set("metadata", JsonBodyParser.parse(entry.metadata()))
                .set("payload", JsonBodyParser.parse(entry.payload())));
    return Json.bytes(all);
  }

  static boolean verifies(byte[] export) {
    Verification read =
        ExportReader.read(new ByteArrayInputStream(export), null, (entry, events) -> {});
    Json.bytes(read);
    return read.ok();
  }

  static boolean verifiesRechained(byte[] events) {
    return verifies(export(JsonBodyParser.parse(events)));
  }

  private static byte[] export(JsonNode events) {
    var bytes = new ByteArrayOutputStream();
    var export = new ExportWriter(bytes, LogFormat.VERSION, events.size());
    byte[] link = HashChain.origin();
    long position = 0;
    for (JsonNode event : events) {
      position++;
      LogEntry entry =
          new LogEntry(
                  position,
                  text(event, "stream"),
                  event.path("sequence").longValueOpt().orElse(0),
                  text(event, "type"),
                  1,
                  text(event, "tenant"),
                  position,
                  Json.bytes(event.path("metadata")),
                  Json.bytes(event.path("payload")),
                  link,
                  event.path("digest").isString() ? link : null)
              .chainedTo(link);
      export.entry(entry);
      link = entry.link();
    }
    export.end();
    return bytes.toByteArray();
  }

  private static String text(JsonNode event, String name) {
    return event.path(name).stringValueOpt().orElse("");
  }
}
