package dev.docket.internal.store;

import dev.docket.jdbc.Location;
import dev.docket.testing.Shared;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;

/** New, empty databases for tests. PostgreSQL is the server that DOCKET_TEST_PG names. */
public final class TestDatabases {
  private TestDatabases() {}

  public static Location create(DatabaseVendor vendor) {
    return vendor == DatabaseVendor.H2 ? Location.memory() : Location.url(postgresUrl());
  }

  /** One that outlives the node that uses it. H2's is in the folder. */
  public static Location reopenable(DatabaseVendor vendor, Path folder) {
    return vendor == DatabaseVendor.H2 ? Location.folder(folder) : create(vendor);
  }

  /**
   * The JDBC URL of a new database, which is dropped when the tests end. Skips the test if there is
   * no server.
   */
  public static String postgresUrl() {
    String admin = System.getenv("DOCKET_TEST_PG");
    Shared.require(
        admin != null,
        "set DOCKET_TEST_PG to postgresql://user@host:port/postgres to test on PostgreSQL");
    URI server = URI.create(admin);
    String name = "docket_" + UUID.randomUUID().toString().replace("-", "");
    administer(server, "create database " + name);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> administer(server, "drop database " + name + " with (force)")));
    return url(server, "/" + name);
  }

  /**
   * Takes a database of {@link #postgresUrl} down, as if its server had stopped, or brings it up.
   */
  public static void setReachable(String url, boolean up) {
    URI server = URI.create(System.getenv("DOCKET_TEST_PG"));
    String name = URI.create(url.substring("jdbc:".length())).getPath().substring(1);
    administer(server, "alter database " + name + " allow_connections " + up);
    if (!up) {
      administer(
          server,
          "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + name + "'");
    }
  }

  private static void administer(URI server, String statement) {
    try (Connection connection = DriverManager.getConnection(url(server, server.getPath()))) {
      connection.createStatement().execute(statement);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static String url(URI server, String path) {
    int port = server.getPort() < 0 ? 5432 : server.getPort();
    return "jdbc:postgresql://"
        + server.getHost()
        + ":"
        + port
        + path
        + "?user="
        + server.getUserInfo().replaceFirst(":", "&password=");
  }
}
