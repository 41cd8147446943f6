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
import org.jspecify.annotations.Nullable;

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

  /** Made at the first look-up, so that a rebuild, which makes none, does not fill one. */
  private @Nullable RecentKeyFilter recent;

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
    ReceiptKey key = ((Receipt) event.payload()).scopedKey(event.stream());
    pending.put(key, event);
    if (recent != null) {
      recent.add(key);
    }
    assumedFree.remove(key);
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
    RecentKeyFilter filter = recent == null ? new RecentKeyFilter() : recent;
    recent = filter;
    return new ReceiptLookup() {
      @Override
      public Optional<Receipt> find(ReceiptKey key) {
        LoggedEvent own = pending.get(key);
        if (own != null) {
          return Optional.of((Receipt) own.payload());
        }
        if (knownFree.contains(key)) {
          return Optional.empty();
        }
        boolean seenRecently = filter.mightContain(key);
        if (!seenRecently && speculation.isSpeculating()) {
          assumedFree.add(key);
          return Optional.empty();
        }
        Optional<Receipt> stored = table.find(key, log);
        if (!seenRecently && stored.isPresent()) {
          speculation.backOff();
        }
        return stored;
      }

      @Override
      public void prefetch(Collection<ReceiptKey> keys) {
        if (keys.size() > 1 && !speculation.isSpeculating()) {
          knownFree.addAll(keys);
          table.taken(keys).forEach(knownFree::remove);
        }
      }
    };
  }
}
