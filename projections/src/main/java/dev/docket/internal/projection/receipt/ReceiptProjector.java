package dev.docket.internal.projection.receipt;

import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.internal.projection.sql.BulkWrite;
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
public final class ReceiptProjector implements Projector {
  private final DSLContext sql;
  private final ReceiptTable table;
  private final BulkWrite<Map.Entry<ReceiptKey, LoggedEvent>> insert;
  private final Map<ReceiptKey, LoggedEvent> pending = new HashMap<>();
  private final RecentKeyFilter recent = new RecentKeyFilter();

  /** Keys that were looked up for this batch and found free. */
  private final Set<ReceiptKey> knownFree = new HashSet<>();

  /** Keys that were reported free without a look-up, and have not been taken since. */
  private final Set<ReceiptKey> assumedFree = new HashSet<>();

  ReceiptProjector(DSLContext sql, String table) {
    this.sql = sql;
    this.table = new ReceiptTable(sql, table);
    insert = this.table.insert();
  }

  @Override
  public void apply(LoggedEvent event) {
    ReceiptKey slot = ((Receipt) event.payload()).scopedKey(event.stream());
    pending.put(slot, event);
    recent.add(slot);
    assumedFree.remove(slot);
    if (pending.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    table.requireFree(assumedFree);
    insert.write(sql, pending.entrySet());
    pending.clear();
    knownFree.clear();
    assumedFree.clear();
  }

  ReceiptLookup receipts(LogReader log, SpeculationPolicy speculation) {
    return new ReceiptLookup() {
      @Override
      public Optional<Receipt> find(ReceiptKey slot) {
        LoggedEvent own = pending.get(slot);
        if (own != null) {
          return Optional.of((Receipt) own.payload());
        }
        if (knownFree.contains(slot)) {
          return Optional.empty();
        }
        boolean seenRecently = recent.mightContain(slot);
        if (!seenRecently && speculation.isSpeculating()) {
          assumedFree.add(slot);
          return Optional.empty();
        }
        Optional<Receipt> stored = table.find(slot, log);
        if (!seenRecently && stored.isPresent()) {
          speculation.backOff();
        }
        return stored;
      }

      @Override
      public void prefetch(Collection<ReceiptKey> slots) {
        if (slots.size() > 1 && !speculation.isSpeculating()) {
          knownFree.addAll(slots);
          table.taken(slots).forEach(knownFree::remove);
        }
      }
    };
  }
}
