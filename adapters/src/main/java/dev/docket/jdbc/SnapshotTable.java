package dev.docket.jdbc;

import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Statements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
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
   * Writes a row and takes it back. The head's row is rewritten in place even on a full disk, so it
   * proves nothing.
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
    Statements.batch(
        sql,
        "delete from docket_snapshot where stream = ?",
        waiting.keySet(),
        (delete, stream) -> delete.setString(1, stream));
    Statements.batch(
        sql,
        "insert into docket_snapshot (stream, sequence, type, revision, payload) values (?, ?, ?, ?, ?)",
        waiting.values(),
        (insert, snapshot) -> {
          StoredAs name = Format.CODEC.nameOf(snapshot.getPayloadType());
          insert.setString(1, snapshot.getAggregateIdentifier());
          insert.setLong(2, snapshot.getSequenceNumber());
          insert.setString(3, name.value());
          insert.setInt(4, name.revision());
          insert.setBytes(5, Json.bytes(snapshot.getPayload()));
        });
    waiting.clear();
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
