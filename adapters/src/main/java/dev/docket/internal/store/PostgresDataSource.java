package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A data source whose connections report a URL with only the server and the database. The driver's
 * own data source puts every setting in the URL, including a key's password, and Flyway logs that
 * URL.
 */
public final class PostgresDataSource extends PGSimpleDataSource {
  private static final long serialVersionUID = 1;

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    var identity = new Properties();
    PGProperty.USER.set(identity, user);
    PGProperty.PASSWORD.set(identity, password);
    String url = getUrl();
    return requireNonNull(
        new Driver().connect(url.split("\\?", 2)[0], Driver.parseURL(url, identity)));
  }
}
