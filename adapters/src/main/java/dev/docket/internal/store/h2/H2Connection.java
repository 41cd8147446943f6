package dev.docket.internal.store.h2;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.tx.Transaction;
import org.h2.mvstore.tx.TransactionStore;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/**
 * An H2 connection that runs its commits through its {@link H2FileChannel}, and applies {@link
 * H2PageWeights} whenever the schema has changed.
 */
final class H2Connection extends JdbcConnection {
  private final SessionLocal session;
  private final MVStore store;

  /** Null for a database in memory. */
  private final @Nullable H2FileChannel file;

  private long seenSchema = -1;

  H2Connection(String url) throws SQLException {
    super(url, null, "", "", false);
    session = (SessionLocal) getSession();
    store = session.getDatabase().getStore().getMvStore();
    file =
        store.isPersistent()
            ? H2FileChannel.locking(store.getFileStore().getFileName())
                .orElseThrow(() -> new SQLException("The database has just closed", "08006"))
            : null;
  }

  @Nullable H2FileChannel file() {
    return file;
  }

  SessionLocal session() {
    return session;
  }

  /** Makes durable all that any connection has committed. */
  void sync() throws SQLException {
    checkClosed();
    try {
      if (file != null) {
        file.sync();
      }
    } catch (IOException failure) {
      throw H2DataSource.fileFailed(failure);
    }
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    checkClosed();
    long schema = session.getDatabase().getModificationMetaId();
    if (file != null && schema != seenSchema) {
      H2PageWeights.weighExactly(store);
      seenSchema = schema;
    }
    return super.prepareStatement(sql);
  }

  @Override
  public void commit() throws SQLException {
    if (file == null || !session.containsUncommitted()) {
      super.commit();
    } else {
      H2FileChannel open = file;
      BooleanSupplier torn = isTorn(session.getTransaction());
      open.durability().commit(session, () -> open.commit(torn, super::commit));
    }
  }

  /**
   * H2 commits a transaction's changes in order, and then clears its undo log. If the log is empty
   * and the last change is not committed, it has given up.
   */
  private BooleanSupplier isTorn(Transaction transaction) {
    MVMap<Long, ?> undo = H2RowChanges.undoLog(session);
    long operation = undo.lastKey();
    TransactionStore.Change last = transaction.getChanges(0).next();
    MVMap<Object, VersionedValue<?>> changed = store.openMap(last.mapName);
    return () -> {
      VersionedValue<?> entry = undo.isEmpty() ? changed.get(last.key) : null;
      // The next transaction with this id may have begun meanwhile.
      return entry != null && entry.getOperationId() == operation && undo.isEmpty();
    };
  }
}
