package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.log.EventTypes;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.Upcaster;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.ExportWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * A revision 0 of every event, which only tests write: its JSON is that of revision 1, inside the
 * member {@code was}. A read path that skipped the upcasters would find none of the members.
 */
public final class RevisionZero implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of();
  }

  @Override
  public List<Upcaster> upcasters() {
    return ServiceLoader.load(EventTypes.class).stream()
        .flatMap(room -> room.get().types().stream())
        .map(type -> type.getAnnotation(StoredAs.class).value())
        .map(name -> new Upcaster(name, 0, json -> (ObjectNode) json.required("was")))
        .toList();
  }

  /** The same export, with each event of revision 1 in revision 0, and a new chain. */
  static InputStream rewrite(InputStream export) {
    var bytes = new ByteArrayOutputStream();
    var sink =
        new ExportReader.Sink() {
          final List<Consumer<ExportWriter>> lines = new ArrayList<>();
          byte[] link = HashChain.origin();

          @Override
          public void entry(LogEntry entry, long events) {
            LogEntry older =
                (entry.revision() == 1 && !entry.isRedacted() ? downcast(entry) : entry)
                    .chainedTo(link);
            link = older.link();
            lines.add(out -> out.entry(older));
          }

          @Override
          public void document(EvidenceCitation document, byte[] content) {
            lines.add(out -> out.document(document, content));
          }

          /** The sample's files have one part each. */
          @Override
          public void filePart(EvidenceCitation file, int part, byte[] content) {
            lines.add(
                out -> {
                  try {
                    out.file(file, new ByteArrayInputStream(content));
                  } catch (IOException impossible) {
                    throw new UncheckedIOException(impossible);
                  }
                });
          }
        };
    var out =
        new ExportWriter(
            bytes, LogFormat.VERSION, ExportReader.read(export, null, sink).position());
    sink.lines.forEach(line -> line.accept(out));
    out.end();
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  private static LogEntry downcast(LogEntry entry) {
    return new LogEntry(
        entry.position(),
        entry.stream(),
        entry.sequence(),
        entry.type(),
        0,
        entry.tenant(),
        entry.timeMicros(),
        entry.metadata(),
        ("{\"was\":" + new String(entry.payload(), UTF_8) + "}").getBytes(UTF_8),
        entry.link());
  }
}
