package dev.docket.jdbc;

import dev.docket.error.StartupException;
import dev.docket.internal.store.DataFolder;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.PostgresDataSource;
import dev.docket.internal.store.h2.H2DataSource;
import dev.docket.internal.store.h2.H2FilePath;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.h2.api.ErrorCode;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Where a log is kept. A URL may hold a password, so no message repeats one. */
public final class Location {
  private static final String H2_OPTIONS =
      ";DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;DATABASE_TO_LOWER=TRUE;LOCK_TIMEOUT=20000;TRACE_LEVEL_FILE=0;OPTIMIZE_REUSE_RESULTS=FALSE;QUERY_CACHE_SIZE=64";

  /**
   * A server may vanish without closing its connections. This is above every statement's own limit.
   */
  private static final int SILENT_SERVER_LIMIT_SECONDS = 30;

  private static final String SERVER = "([^/?@,]*:\\d+|[^/?@,:]*|\\[[^/?@,]*])";

  /** The driver logs a URL of any other shape as it refuses it. */
  private static final Pattern WELL_FORMED =
      Pattern.compile("jdbc:postgresql:(//|(//" + SERVER + "(," + SERVER + ")*/)?[^/?]*)(\\?.*)?");

  private final DatabaseVendor vendor;
  private final String description;
  private final Supplier<DataSource> source;

  private Location(DatabaseVendor vendor, String description, Supplier<DataSource> source) {
    this.vendor = vendor;
    this.description = description;
    this.source = source;
  }

  /** H2 in a folder, which is made if need be. */
  public static Location folder(Path folder) {
    return new Location(
        DatabaseVendor.H2,
        "the data folder " + folder,
        () -> {
          String file = DataFolder.prepare(folder).resolve("docket").toString();
          if (file.contains(";")) {
            throw new StartupException(
                "The path of the data folder "
                    + folder
                    + " has a semicolon, which H2 cannot take.");
          }
          return h2(H2FilePath.of(file));
        });
  }

  /** A throwaway H2 database, gone once it is closed. */
  public static Location memory() {
    String name = "mem:" + UUID.randomUUID();
    return new Location(DatabaseVendor.H2, "a database in memory", () -> h2(name));
  }

  /** PostgreSQL, by its JDBC URL. */
  public static Location url(String jdbcUrl) {
    Properties given =
        WELL_FORMED.matcher(jdbcUrl).matches() ? Driver.parseURL(jdbcUrl, null) : null;
    if (given == null) {
      throw new StartupException(
          "The database URL must look like jdbc:postgresql://HOST:PORT/NAME?user=USER&password=PASSWORD.");
    }
    return new Location(
        DatabaseVendor.POSTGRESQL,
        "the PostgreSQL database",
        () -> {
          var postgres = new PostgresDataSource();
          postgres.setApplicationName("docket");
          postgres.setReWriteBatchedInserts(true);
          postgres.setLogServerErrorDetail(false); // The detail quotes rows, which are users' data.
          postgres.setTcpKeepAlive(true);
          // What is set here outranks the URL.
          if (!PGProperty.CONNECT_TIMEOUT.isPresent(given)) {
            postgres.setConnectTimeout(5);
          }
          if (!PGProperty.SOCKET_TIMEOUT.isPresent(given)) {
            postgres.setSocketTimeout(SILENT_SERVER_LIMIT_SECONDS);
          }
          postgres.setUrl(jdbcUrl);
          return postgres;
        });
  }

  public DatabaseVendor vendor() {
    return vendor;
  }

  public DataSource dataSource() {
    return source.get();
  }

  /**
   * A data source that connects only to a primary, since a standby could lack acknowledged commits.
   * If the URL lists several hosts, the driver finds the primary.
   */
  public DataSource primaryDataSource() {
    DataSource made = dataSource();
    if (made instanceof PostgresDataSource postgres
        && postgres.getTargetServerType().equals("any")) {
      postgres.setTargetServerType("primary");
    }
    return made;
  }

  /** Why it could not be opened, in one line. */
  public String explain(Throwable failure) {
    if (vendor == DatabaseVendor.H2
        && failure instanceof SQLException sql
        && sql.getErrorCode() == ErrorCode.DATABASE_ALREADY_OPEN_1) {
      return "Another Docket is using " + description + ". Stop it, or choose another folder.";
    }
    return "Cannot open "
        + description
        + ": "
        + String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  private static DataSource h2(String name) {
    return new H2DataSource("jdbc:h2:" + name + H2_OPTIONS);
  }
}
