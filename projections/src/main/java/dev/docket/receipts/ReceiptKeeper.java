package dev.docket.receipts;

import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Foresight;
import dev.docket.readmodel.Keeper;
import dev.docket.receipt.Receipt;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.receipt.Receipts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * Updates the receipt index, and answers the writer from it and from the receipts that are not yet
 * written. A speculative batch is told, without a look-up, that a key not seen recently is free. If
 * it is not, the index's primary key fails the batch.
 */
public final class ReceiptKeeper implements Keeper {
  private final DSLContext sql;
  private final ReceiptTable table;
  private final Bulk<Map.Entry<ReceiptSlot, Recorded>> insert;
  private final Map<ReceiptSlot, Recorded> waiting = new HashMap<>();
  private final RecentSlots recent = new RecentSlots();

  /** Keys that were looked up for this batch and found free. */
  private final Set<ReceiptSlot> free = new HashSet<>();

  /** Keys that were reported free without a look-up, and have not been taken since. */
  private final Set<ReceiptSlot> presumed = new HashSet<>();

  ReceiptKeeper(DSLContext sql, String table) {
    this.sql = sql;
    this.table = new ReceiptTable(sql, table);
    insert = this.table.insert();
  }

  @Override
  public void apply(Recorded event) {
    ReceiptSlot slot = ((Receipt) event.payload()).slot(event.stream());
    waiting.put(slot, event);
    recent.add(slot);
    presumed.remove(slot);
    if (waiting.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    table.requireFree(presumed);
    insert.write(sql, waiting.entrySet());
    waiting.clear();
    free.clear();
    presumed.clear();
  }

  Receipts receipts(LogReader log, Foresight foresight) {
    return new Receipts() {
      @Override
      public Optional<Receipt> find(ReceiptSlot slot) {
        Recorded own = waiting.get(slot);
        if (own != null) {
          return Optional.of((Receipt) own.payload());
        }
        if (free.contains(slot)) {
          return Optional.empty();
        }
        boolean familiar = recent.mayHold(slot);
        if (!familiar && foresight.isAhead()) {
          presumed.add(slot);
          return Optional.empty();
        }
        Optional<Receipt> stored = table.find(slot, log);
        if (!familiar && stored.isPresent()) {
          foresight.surprise();
        }
        return stored;
      }

      @Override
      public void expect(Collection<ReceiptSlot> slots) {
        if (slots.size() > 1 && !foresight.isAhead()) {
          free.addAll(slots);
          table.taken(slots).forEach(free::remove);
        }
      }
    };
  }
}
