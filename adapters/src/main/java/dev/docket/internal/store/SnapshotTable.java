package dev.docket.internal.store;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.EventCodec.StoredName;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.verification.SnapshotCheck;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The latest snapshot of each stream that has one. They only save time: any may be deleted, and one
 * that cannot be read is passed over. No block holds both a snapshot's last event and a later one
 * of its stream, so the stream index alone tells whether a snapshot is current.
 */
final class SnapshotTable {
  private static final int PAGE = 20;
  private static final int PROBE_BYTES = 64 << 10;

  /** Bounds what {@link #findCurrentBeforeTail} holds for each stream. */
  private static final int MAX_CURRENT_BYTES = 16 << 10;

  private static final String SELECT =
      "select stream, sequence, type, revision, payload from docket_snapshot where ";

  /** Takes expressions for a stream's name and for its key in the stream index. */
  private static final String SELECT_CURRENT =
      SELECT
          + "stream = %s and octet_length(payload) <= "
          + MAX_CURRENT_BYTES
          + " and sequence >= (select i.sequence from docket_stream i where i.stream = %s"
          + " order by i.stream desc, i.sequence desc limit 1) limit 1";

  private static final String ONE_CURRENT = SELECT_CURRENT.formatted("?", "?");
  private static final String EACH_CURRENT =
      "select found.* from unnest(?::text[], ?::bytea[]) wanted(name, key), lateral (%s) found"
          .formatted(SELECT_CURRENT.formatted("wanted.name", "wanted.key"));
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

  SnapshotTable(DSLContext sql) {
    this.sql = sql;
  }

  void write(List<DomainEventMessage<?>> snapshots) {
    UPSERT.write(sql, snapshots);
  }

  Optional<DomainEventMessage<?>> find(String stream) {
    return select(SELECT + "stream = ?", stream).stream()
        .findFirst()
        .flatMap(SnapshotTable::decode);
  }

  /**
   * Those of the streams' snapshots that are small, and that no posting outside the tail follows.
   */
  List<DomainEventMessage<?>> findCurrentBeforeTail(List<String> streams) {
    Stream<SnapshotCheck.Stored> rows =
        sql.family() == SQLDialect.H2
            ? streams.stream()
                .flatMap(
                    stream -> select(ONE_CURRENT, stream, StreamKey.of(stream).bytes()).stream())
            : select(
                EACH_CURRENT,
                streams.toArray(String[]::new),
                streams.stream().map(StreamKey::of).map(StreamKey::bytes).toArray(byte[][]::new))
                .stream();
    return rows.flatMap(row -> decode(row).stream()).toList();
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

    JdbcStatements.batch(
        sql,
        "delete from docket_snapshot where stream = ?",
        streams,
        (delete, stream) -> delete.setString(1, stream));
  }

  void deleteAll() {

    sql.execute("delete from docket_snapshot");
  }

  /** The stored snapshots of the streams whose names sort after this one, undecoded. */
  List<SnapshotCheck.Stored> pageAfter(String stream) {
    return select(SELECT + "stream > ? order by stream limit " + PAGE, stream);
  }

  private static StoredName nameOf(DomainEventMessage<?> snapshot) {
    return LogFormat.CODEC.nameOf(snapshot.getPayloadType());
  }

  private List<SnapshotCheck.Stored> select(String query, Object... parameters) {
    return JdbcStatements.query(
        sql,
        query,
        row ->
            new SnapshotCheck.Stored(
                row.getString(1), row.getLong(2), row.getString(3), row.getInt(4), row.getBytes(5)),
        parameters);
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
