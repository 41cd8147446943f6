package dev.docket.fuzz;

import dev.docket.http.JsonBodies;
import dev.docket.json.Json;
import dev.docket.log.Chain;
import dev.docket.log.LogEntry;
import dev.docket.proof.ExportReader;
import dev.docket.proof.ExportWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Converts a log to one JSON array, and any such array back to an export with a valid hash chain.
 */
final class Forgery {
  private Forgery() {}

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
                .set("metadata", JsonBodies.parse(entry.metadata()))
                .set("payload", JsonBodies.parse(entry.payload())));
    return Json.bytes(all);
  }

  static byte[] export(JsonNode events) {
    var bytes = new ByteArrayOutputStream();
    var export = new ExportWriter(bytes, events.size());
    byte[] link = Chain.origin();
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
                  link)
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
