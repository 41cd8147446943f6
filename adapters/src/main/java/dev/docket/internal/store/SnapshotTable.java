package dev.docket.internal.store;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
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
  private static final BulkWrite<DomainEventMessage<?>> UPSERT =
      BulkWrite.upsert(
          "docket_snapshot",
          List.of(
              new ColumnBinding<>(
                  "sequence", SqlType.INTEGER, DomainEventMessage::getSequenceNumber),
              new ColumnBinding<>("type", SqlType.TEXT, snapshot -> nameOf(snapshot).value()),
              new ColumnBinding<>(
                  "revision", SqlType.INTEGER, snapshot -> (long) nameOf(snapshot).revision()),
              new ColumnBinding<>(
                  "payload", SqlType.BYTES, snapshot -> Json.bytes(snapshot.getPayload()))),
          List.of(
              new ColumnBinding<>(
                  "stream", SqlType.TEXT, DomainEventMessage::getAggregateIdentifier)));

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
    return JdbcStatements.query(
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
  void requireFreeSpace() {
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
    return LogFormat.CODEC.nameOf(snapshot.getPayloadType());
  }

  private static Optional<DomainEventMessage<?>> read(String stream, ResultSet row)
      throws SQLException {
    long sequence = row.getLong(1);
    byte[] payload = row.getBytes(4);
    return LogFormat.CODEC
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
