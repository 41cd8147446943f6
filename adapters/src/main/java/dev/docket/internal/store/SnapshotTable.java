package dev.docket.internal.store;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.verification.SnapshotCheck;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.jooq.DSLContext;

/**
 * The latest snapshot of each long stream. They only save time: any may be deleted, and one that
 * cannot be read is passed over.
 */
final class SnapshotTable {
  private static final int PAGE = 20;
  private static final int PROBE_BYTES = 64 << 10;
  private static final BulkWrite<DomainEventMessage<?>> UPSERT =
      BulkWrite.upsert(
          "docket_snapshot",
          List.of(
              SqlType.INTEGER.column("sequence", DomainEventMessage::getSequenceNumber),
              SqlType.TEXT.column("type", snapshot -> nameOf(snapshot).value()),
              SqlType.INTEGER.column("revision", snapshot -> (long) nameOf(snapshot).revision()),
              SqlType.BYTES.column("payload", snapshot -> Json.bytes(snapshot.getPayload()))),
          List.of(SqlType.TEXT.column("stream", DomainEventMessage::getAggregateIdentifier)));

  private final DSLContext sql;
  private final Map<String, DomainEventMessage<?>> buffered = new HashMap<>();

  SnapshotTable(DSLContext sql) {
    this.sql = sql;
  }

  void put(DomainEventMessage<?> snapshot) {
    buffered.put(snapshot.getAggregateIdentifier(), snapshot);
  }

  Optional<DomainEventMessage<?>> find(String stream) {
    return Optional.<DomainEventMessage<?>>ofNullable(buffered.get(stream))
        .or(() -> select("stream = ?", stream).stream().findFirst().flatMap(SnapshotTable::decode));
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

  void delete(Set<String> streams) {
    buffered.keySet().removeAll(streams);
    JdbcStatements.batch(
        sql,
        "delete from docket_snapshot where stream = ?",
        streams,
        (delete, stream) -> delete.setString(1, stream));
  }

  void deleteAll() {
    buffered.clear();
    sql.execute("delete from docket_snapshot");
  }

  /** The stored snapshots of the streams whose names sort after this one, undecoded. */
  List<SnapshotCheck.Stored> pageAfter(String stream) {
    return select("stream > ? order by stream limit " + PAGE, stream);
  }

  void flush() {
    UPSERT.write(sql, buffered.values());
    buffered.clear();
  }

  private static StoredAs nameOf(DomainEventMessage<?> snapshot) {
    return LogFormat.CODEC.nameOf(snapshot.getPayloadType());
  }

  private List<SnapshotCheck.Stored> select(String clauses, String stream) {
    return JdbcStatements.query(
        sql,
        "select stream, sequence, type, revision, payload from docket_snapshot where " + clauses,
        row ->
            new SnapshotCheck.Stored(
                row.getString(1), row.getLong(2), row.getString(3), row.getInt(4), row.getBytes(5)),
        stream);
  }

  private static Optional<DomainEventMessage<?>> decode(SnapshotCheck.Stored row) {
    return LogFormat.CODEC
        .classOf(row.type(), row.revision())
        .map(
            type ->
                new GenericDomainEventMessage<>(
                    StreamId.parse(row.stream()).kind(),
                    row.stream(),
                    row.sequence(),
                    Json.MAPPER.readValue(row.payload(), type)));
  }
}
