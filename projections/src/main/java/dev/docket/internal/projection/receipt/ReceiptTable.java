package dev.docket.internal.projection.receipt;

import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.sql.PipelinedWrites;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.DSLContext;

/** Reads and writes one version of the receipt index. */
record ReceiptTable(DSLContext sql, String name) {

  BulkWrite<Map.Entry<ReceiptKey, LoggedEvent>> insert() {
    return BulkWrite.insert(
        name,
        List.of(
            SqlType.BYTES.column("slot", receipt -> bytes(receipt.getKey())),
            SqlType.INTEGER.column("position", receipt -> receipt.getValue().place())));
  }

  Optional<Receipt> find(ReceiptKey key, LogReader log) {
    String select = "select position from " + name + " where slot = ?";
    return JdbcStatements.first(sql, select, row -> row.getLong(1), (Object) bytes(key))
        .map(
            position -> (Receipt) LogFormat.CODEC.decode(log.at(position).orElseThrow()).payload());
  }

  List<ReceiptKey> taken(Collection<ReceiptKey> keys) {
    return JdbcStatements.query(
        sql,
        "select slot from " + name + " where slot = any(?)",
        row -> new ReceiptKey(HexFormat.of().formatHex(row.getBytes(1))),
        (Object) bytes(keys));
  }

  void delete(Collection<ReceiptKey> keys) {
    JdbcStatements.batch(
        sql,
        "delete from " + name + " where slot = ?",
        keys,
        (delete, key) -> delete.setBytes(1, bytes(key)));
  }

  /** Fails the transaction if any of these is taken, by inserting its row a second time. */
  void requireFree(Collection<ReceiptKey> keys) {
    if (!keys.isEmpty()) {
      PipelinedWrites.write(
          sql,
          "insert into %1$s select * from %1$s where slot = any(?)".formatted(name),
          (Object) bytes(keys));
    }
  }

  private static byte[][] bytes(Collection<ReceiptKey> keys) {
    return keys.stream().map(ReceiptTable::bytes).toArray(byte[][]::new);
  }

  static byte[] bytes(ReceiptKey key) {
    return HexFormat.of().parseHex(key.digest());
  }
}
