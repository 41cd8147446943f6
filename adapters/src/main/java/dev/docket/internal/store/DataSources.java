package dev.docket.internal.store;

import static org.h2.api.ErrorCode.DATABASE_ALREADY_OPEN_1;

import dev.docket.error.StartupException;
import dev.docket.jdbc.Location;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Makes the unpooled data source for a {@link Location}. */
public final class DataSources {

  private DataSources() {}

  public static DataSource of(Location location) {
    if (location instanceof Location.Postgres postgres) {
      return new PostgresDataSource(postgres);
    }
    return location instanceof Location.Folder folder
        ? EmbeddedH2.INSTANCE.inFile(h2File(folder.path()))
        : EmbeddedH2.INSTANCE.inMemory(((Location.Memory) location).id().toString());
  }

  /**
   * A data source that connects only to a primary, since a standby could lack acknowledged commits.
   * If the URL lists several hosts, the driver finds the primary.
   */
  static DataSource primaryOf(Location location) {
    DataSource source = of(location);
    if (source instanceof PostgresDataSource postgres
        && postgres.getTargetServerType().equals("any")) {
      postgres.setTargetServerType("primary");
    }
    return source;
  }

  /** Says in one line why a location could not be opened. */
  static StartupException cannotOpen(Location location, Throwable failure) {
    String place =
        location instanceof Location.Folder folder
            ? "the data folder " + folder.path()
            : location instanceof Location.Memory
                ? "a database in memory"
                : "the PostgreSQL database";
    return new StartupException(
        failure instanceof SQLException sql && sql.getErrorCode() == DATABASE_ALREADY_OPEN_1
            ? "Another Docket is using " + place + ". Stop it, or choose another folder."
            : "Cannot open "
                + place
                + ": "
                + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""),
        failure);
  }

  private static String h2File(Path folder) {
    String file = DataFolder.prepare(folder).resolve("docket").toString();
    if (file.contains(";")) {
      throw new StartupException(
          "The path of the data folder " + folder + " has a semicolon, which H2 cannot take.");
    }
    return file;
  }
}
