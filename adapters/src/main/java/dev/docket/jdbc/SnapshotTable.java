package dev.docket.jdbc;

import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Statements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.jooq.DSLContext;

/**
 * The latest snapshot of each long stream. They only save time: any may be deleted, and one that
 * cannot be read is passed over.
 */
final class SnapshotTable {
  private static final int PROBE_BYTES = 64 << 10;
  private static final Bulk<DomainEventMessage<?>> UPSERT =
      Bulk.upsert(
          "docket_snapshot",
          List.of(
              new Value<>("sequence", Kind.INTEGER, DomainEventMessage::getSequenceNumber),
              new Value<>("type", Kind.TEXT, snapshot -> nameOf(snapshot).value()),
              new Value<>("revision", Kind.INTEGER, snapshot -> (long) nameOf(snapshot).revision()),
              new Value<>("payload", Kind.BYTES, snapshot -> Json.bytes(snapshot.getPayload()))),
          List.of(new Value<>("stream", Kind.TEXT, DomainEventMessage::getAggregateIdentifier)));

  private final DSLContext sql;
  private final Map<String, DomainEventMessage<?>> waiting = new HashMap<>();

  SnapshotTable(DSLContext sql) {
    this.sql = sql;
  }

  void put(DomainEventMessage<?> snapshot) {
    waiting.put(snapshot.getAggregateIdentifier(), snapshot);
  }

  Optional<DomainEventMessage<?>> find(String stream) {
    if (waiting.containsKey(stream)) {
      return Optional.of(waiting.get(stream));
    }
    return Statements.query(
            sql,
            "select sequence, type, revision, payload from docket_snapshot where stream = ?",
            row -> read(stream, row),
            stream)
        .stream()
        .flatMap(Optional::stream)
        .findFirst();
  }

  /**
   * Fails if the disk is full, by writing a large row and deleting it. Updating the head row would
   * not show that, since it is rewritten in place.
   */
  void requireRoom() {
    byte[] incompressible = new byte[PROBE_BYTES];
    ThreadLocalRandom.current().nextBytes(incompressible);
    sql.execute(
        "insert into docket_snapshot (stream, sequence, type, revision, payload) values ('', 0, '', 0, ?)",
        (Object) incompressible);
    sql.execute("delete from docket_snapshot where stream = ''");
  }

  void flush() {
    UPSERT.write(sql, waiting.values());
    waiting.clear();
  }

  private static StoredAs nameOf(DomainEventMessage<?> snapshot) {
    return Format.CODEC.nameOf(snapshot.getPayloadType());
  }

  private static Optional<DomainEventMessage<?>> read(String stream, ResultSet row)
      throws SQLException {
    long sequence = row.getLong(1);
    byte[] payload = row.getBytes(4);
    return Format.CODEC
        .classOf(row.getString(2), row.getInt(3))
        .map(
            type ->
                new GenericDomainEventMessage<>(
                    StreamId.parse(stream).kind(),
                    stream,
                    sequence,
                    Json.MAPPER.readValue(payload, type)));
  }
}
