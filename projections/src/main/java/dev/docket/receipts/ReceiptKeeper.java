package dev.docket.receipts;

import dev.docket.format.Format;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.Statements;
import dev.docket.receipt.Receipt;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.receipt.Receipts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/** Keeps the receipt index, and answers from it and from the receipts that wait to be written. */
public final class ReceiptKeeper implements Keeper {
  private final DSLContext sql;
  private final Bulk<Map.Entry<ReceiptSlot, Recorded>> insert;
  private final String table;
  private final Map<ReceiptSlot, Recorded> waiting = new HashMap<>();

  /** Looked up for this batch and found free. */
  private final Set<ReceiptSlot> free = new HashSet<>();

  ReceiptKeeper(DSLContext sql, String table) {
    this.sql = sql;
    insert =
        Bulk.insert(
            table,
            List.of(
                new Value<>("slot", Kind.BYTES, receipt -> bytes(receipt.getKey())),
                new Value<>("position", Kind.INTEGER, receipt -> receipt.getValue().position())));
    this.table = table;
  }

  @Override
  public void apply(Recorded event) {
    waiting.put(((Receipt) event.payload()).slot(event.stream()), event);
    if (waiting.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    insert.write(sql, waiting.entrySet());
    waiting.clear();
    free.clear();
  }

  Receipts receipts(LogReader log) {
    return new Receipts() {
      @Override
      public Optional<Receipt> find(ReceiptSlot slot) {
        return Optional.ofNullable(waiting.get(slot))
            .or(() -> stored(slot, log))
            .map(event -> (Receipt) event.payload());
      }

      @Override
      public void expect(Collection<ReceiptSlot> slots) {
        if (slots.size() > 1) {
          byte[][] digests = slots.stream().map(ReceiptKeeper::bytes).toArray(byte[][]::new);
          free.addAll(slots);
          Statements.query(
                  sql,
                  "select slot from " + table + " where slot = any(?)",
                  row -> new ReceiptSlot(HexFormat.of().formatHex(row.getBytes(1))),
                  (Object) digests)
              .forEach(free::remove);
        }
      }
    };
  }

  private Optional<Recorded> stored(ReceiptSlot slot, LogReader log) {
    if (free.contains(slot)) {
      return Optional.empty();
    }
    return Statements.query(
            sql,
            "select position from " + table + " where slot = ?",
            row -> row.getLong(1),
            (Object) bytes(slot))
        .stream()
        .findFirst()
        .map(position -> Format.CODEC.decode(log.at(position).orElseThrow()));
  }

  private static byte[] bytes(ReceiptSlot slot) {
    return HexFormat.of().parseHex(slot.digest());
  }
}
