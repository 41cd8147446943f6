package dev.docket.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jooq.DSLContext;

/**
 * What the store needs of H2 beyond JDBC. Nothing outside {@code store.h2} may name a class of that
 * package or of H2, since the {@link H2ClassLoader} may hold them.
 */
public interface EmbeddedH2 {
  EmbeddedH2 INSTANCE = H2ClassLoader.load();

  /** Work that runs queries. */
  interface Queries<R> {
    R run() throws SQLException;
  }

  DataSource inFile(String path);

  DataSource inMemory(String name);

  /** Makes what has been committed durable. */
  void sync(Connection connection) throws SQLException;

  /** Runs queries whose rows H2 reads as they are asked for, in place of holding them all. */
  <R> R lazily(Connection connection, Queries<R> work) throws SQLException;

  /** Has the next clean stop rewrite the file, if the database is H2. It ends the transaction. */
  void requestRewrite(DSLContext sql);

  void shutDown(Connection last) throws SQLException;

  /** Whether H2's storage engine has failed. */
  boolean isStorageFailure(Throwable cause);
}
