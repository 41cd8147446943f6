package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.db.MVPrimaryIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.mvstore.db.Store;
import org.h2.mvstore.tx.TransactionStore;
import org.h2.result.Row;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/**
 * The rows that transactions leave behind, as bytes: for each its table, its key, and its values
 * unless it was deleted. Indexes follow from them.
 */
final class H2RowChanges {
  /** Of rows and index entries. Other sessions wait while a logged transaction commits. */
  private static final int MAX_CHANGES = 32_000;

  private static final String TABLE = "table.";
  private static final String INDEX = "index.";
  private static final Class<?> UNDO_RECORD = H2Internals.type("org.h2.mvstore.tx.Record");
  private static final Field MAP_ID = H2Internals.field(UNDO_RECORD, "mapId");
  private static final Field KEY = H2Internals.field(UNDO_RECORD, "key");

  private record Place(MVTable table, long key) {
    @Nullable Row row() {
      VersionedValue<?> entry = ((MVPrimaryIndex) table.getScanIndex(null)).getMVMap().get(key);
      return entry == null ? null : (Row) entry.getCurrentValue();
    }
  }

  private H2RowChanges() {}

  /** The undo log of a session's open transaction, which lists all that it has changed. */
  static MVMap<Long, ?> undoLog(SessionLocal session) {
    return session
        .getDatabase()
        .getStore()
        .getMvStore()
        .openMap(TransactionStore.UNDO_LOG_NAME_PREFIX + "." + session.getTransaction().getId());
  }

  /**
   * Adds the changes of a session's open transaction. False if they pass a limit, or are more than
   * rows: H2 keeps large objects outside its transactions.
   */
  static boolean write(SessionLocal session, WriteBuffer out, int maxBytes) {
    MVMap<Long, ?> undo = undoLog(session);
    if (undo.sizeAsLong() > MAX_CHANGES) {
      return false;
    }
    Store store = session.getDatabase().getStore();
    Map<Integer, String> mapNames = new HashMap<>();
    Set<Place> written = new HashSet<>();
    for (Object change : undo.values()) {
      String map =
          mapNames.computeIfAbsent(
              (Integer) H2Internals.read(MAP_ID, change), store.getMvStore()::getMapName);
      if (map != null && map.startsWith(INDEX)) {
        continue;
      }
      MVTable table = map == null ? null : store.getTable(map);
      if (table == null || table.isTemporary() || table.getContainsLargeObject()) {
        return false;
      }
      var place = new Place(table, (Long) H2Internals.read(KEY, change));
      if (written.add(place) && !write(place, out, maxBytes)) {
        return false;
      }
    }
    return true;
  }

  private static boolean write(Place place, WriteBuffer out, int maxBytes) {
    Row row = place.row();
    if (out.position() + (row == null ? 0L : row.getMemory()) > maxBytes) {
      return false;
    }
    out.putVarInt(place.table().getId()).putVarLong(place.key()).put((byte) (row == null ? 0 : 1));
    if (row != null) {
      place.table().getRowFactory().getRowDataType().write(out, row);
    }
    return true;
  }

  /**
   * Makes the changes in a session's transaction. All old rows go first, since unique values may
   * have changed places. Applying them twice changes nothing more.
   */
  static void apply(SessionLocal session, ByteBuffer changes) {
    Map<Place, Optional<Row>> rows = read(session.getDatabase().getStore(), changes);
    MVStore store = session.getDatabase().getStore().getMvStore();
    MVStore.TxCounter version = store.registerVersionUsage();
    try {
      for (Place place : rows.keySet()) {
        Row old = place.row();
        if (old != null) {
          old.setKey(place.key());
          place.table().removeRow(session, old);
        }
      }
      rows.forEach((place, row) -> row.ifPresent(next -> place.table().addRow(session, next)));
    } finally {
      store.deregisterVersionUsage(version);
    }
  }

  private static Map<Place, Optional<Row>> read(Store store, ByteBuffer changes) {
    Map<Place, Optional<Row>> rows = new LinkedHashMap<>();
    while (changes.hasRemaining()) {
      MVTable table = requireNonNull(store.getTable(TABLE + DataUtils.readVarInt(changes)));
      var place = new Place(table, DataUtils.readVarLong(changes));
      Row row = null;
      if (changes.get() == 1) {
        row = (Row) table.getRowFactory().getRowDataType().read(changes);
        row.setKey(place.key());
      }
      rows.put(place, Optional.ofNullable(row));
    }
    return rows;
  }
}
