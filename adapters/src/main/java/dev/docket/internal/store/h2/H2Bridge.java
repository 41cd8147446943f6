package dev.docket.internal.store.h2;

import dev.docket.internal.store.EmbeddedH2;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.h2.mvstore.MVStoreException;
import org.jooq.DSLContext;

/** The one way into this package. It is loaded by name. */
public final class H2Bridge implements EmbeddedH2 {
  @Override
  public DataSource inFile(String path) {
    return new H2DataSource(H2DataSource.url(H2FilePath.of(path)));
  }

  @Override
  public DataSource inMemory(String name) {
    return new H2DataSource(H2DataSource.url("mem:" + name));
  }

  @Override
  public void sync(Connection connection) throws SQLException {
    H2DataSource.sync(connection);
  }

  @Override
  public <R> R lazily(Connection connection, Queries<R> work) throws SQLException {
    return H2LazyQuery.during(connection, work);
  }

  @Override
  public void requestRewrite(DSLContext sql) {
    H2Rewrite.request(sql);
  }

  @Override
  public void shutDown(Connection last) throws SQLException {
    H2Shutdown.close(last);
  }

  @Override
  public boolean isStorageFailure(Throwable cause) {
    return cause instanceof MVStoreException;
  }
}
