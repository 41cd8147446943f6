package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.jdbc.Location;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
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
final class PostgresDataSource extends PGSimpleDataSource {
  private static final long serialVersionUID = 1;
  private static final int CONNECT_TIMEOUT_SECONDS = 5;

  /**
   * A server may vanish without closing its connections. This is above every statement's own limit.
   */
  private static final int SOCKET_TIMEOUT_SECONDS = 30;

  /** Holds most commits, which the server would otherwise be woken for twice. */
  private static final int SEND_BUFFER_BYTES = 32 << 10;

  PostgresDataSource(Location.Postgres location) {
    setApplicationName("docket");
    setReWriteBatchedInserts(true);
    setLogServerErrorDetail(false); // The detail quotes rows, which are users' data.
    setTcpKeepAlive(true);
    setMaxSendBufferSize(SEND_BUFFER_BYTES);
    // What is set here outranks the URL.
    Properties given = requireNonNull(Driver.parseURL(location.jdbcUrl(), null));
    if (!PGProperty.CONNECT_TIMEOUT.isPresent(given)) {
      setConnectTimeout(CONNECT_TIMEOUT_SECONDS);
    }
    if (!PGProperty.SOCKET_TIMEOUT.isPresent(given)) {
      setSocketTimeout(SOCKET_TIMEOUT_SECONDS);
    }
    setUrl(location.jdbcUrl());
    Optional.ofNullable(location.user()).ifPresent(this::setUser);
    Optional.ofNullable(location.password()).ifPresent(this::setPassword);
  }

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
