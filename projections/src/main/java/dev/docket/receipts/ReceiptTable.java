package dev.docket.receipts;

import dev.docket.format.Format;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.RoundTrip;
import dev.docket.readmodel.Statements;
import dev.docket.receipt.Receipt;
import dev.docket.receipt.ReceiptSlot;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.DSLContext;

/** Reads and writes one version of the receipt index. */
final class ReceiptTable {
  private final DSLContext sql;
  private final String name;

  ReceiptTable(DSLContext sql, String name) {
    this.sql = sql;
    this.name = name;
  }

  Bulk<Map.Entry<ReceiptSlot, Recorded>> insert() {
    return Bulk.insert(
        name,
        List.of(
            new Value<>("slot", Kind.BYTES, receipt -> bytes(receipt.getKey())),
            new Value<>("position", Kind.INTEGER, receipt -> receipt.getValue().position())));
  }

  Optional<Receipt> find(ReceiptSlot slot, LogReader log) {
    return Statements.query(
            sql,
            "select position from " + name + " where slot = ?",
            row -> row.getLong(1),
            (Object) bytes(slot))
        .stream()
        .findFirst()
        .map(position -> (Receipt) Format.CODEC.decode(log.at(position).orElseThrow()).payload());
  }

  List<ReceiptSlot> taken(Collection<ReceiptSlot> slots) {
    return Statements.query(
        sql,
        "select slot from " + name + " where slot = any(?)",
        row -> new ReceiptSlot(HexFormat.of().formatHex(row.getBytes(1))),
        (Object) bytes(slots));
  }

  /** Fails the transaction if any of these is taken, by inserting its row a second time. */
  void requireFree(Collection<ReceiptSlot> slots) {
    if (!slots.isEmpty()) {
      RoundTrip.write(
          sql,
          "insert into %1$s select * from %1$s where slot = any(?)".formatted(name),
          (Object) bytes(slots));
    }
  }

  private static byte[][] bytes(Collection<ReceiptSlot> slots) {
    return slots.stream().map(ReceiptTable::bytes).toArray(byte[][]::new);
  }

  private static byte[] bytes(ReceiptSlot slot) {
    return HexFormat.of().parseHex(slot.digest());
  }
}
