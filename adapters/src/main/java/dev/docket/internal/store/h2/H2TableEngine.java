package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import org.h2.api.TableEngine;
import org.h2.command.Prepared;
import org.h2.command.ddl.CreateTableData;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.db.MVTable;
import org.h2.mvstore.db.Store;
import org.h2.result.LocalResult;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.Table;

/**
 * Makes H2's ordinary tables, except that an update of one row leaves alone the indexes whose
 * columns it does not change. H2 itself removes and adds every entry. It loads this class by name,
 * and stores no default engine's name in its file.
 */
public final class H2TableEngine implements TableEngine {
  private static final Field TABLES = H2Internals.field(Store.class, "tableMap");
  private static final Method CONVERT =
      H2Internals.method(Store.class, "convertMVStoreException", MVStoreException.class);

  private static final class UpdatedInPlace extends MVTable {
    UpdatedInPlace(CreateTableData data, Store store) {
      super(data, store);
    }

    /** Each row is given as it was and as it will be. Several might exchange unique values. */
    @Override
    public void updateRows(Prepared prepared, SessionLocal session, LocalResult rows) {
      if (rows.getRowCount() == 2 && !getContainsLargeObject()) {
        Row before = next(rows);
        Row after = next(rows);
        rows.reset();
        int key = getMainIndexColumn();
        if (key == SearchRow.ROWID_INDEX || before.getValue(key).equals(after.getValue(key))) {
          updateRow(session, before, after);
          return;
        }
      }
      super.updateRows(prepared, session, rows);
    }

    private static Row next(LocalResult rows) {
      rows.next();
      return rows.currentRowForTable();
    }
  }

  @Override
  public Table createTable(CreateTableData data) {
    Store store = data.session.getDatabase().getStore();
    try {
      var table = new UpdatedInPlace(data, store);
      tablesOf(store).put(table.getMapName(), table);
      return table;
    } catch (MVStoreException failure) {
      throw (RuntimeException) requireNonNull(H2Internals.call(CONVERT, store, failure));
    }
  }

  @SuppressWarnings("unchecked") // The field's declared type.
  private static Map<String, MVTable> tablesOf(Store store) {
    return (Map<String, MVTable>) H2Internals.read(TABLES, store);
  }
}
