package dev.docket.jdbc;

import dev.docket.error.StartupException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Where a log is kept. */
public sealed interface Location {
  /** H2 in a folder, which is made if need be. */
  static Location folder(Path folder) {
    return new Folder(folder);
  }

  /** A throwaway H2 database, gone once it is closed. */
  static Location memory() {
    return new Memory(UUID.randomUUID());
  }

  /** PostgreSQL, by its JDBC URL. Throws {@link StartupException} if that is malformed. */
  static Location url(String jdbcUrl) {
    return url(jdbcUrl, null, null);
  }

  /** As {@link #url(String)}. A user or password that is not null wins over the URL's. */
  static Location url(String jdbcUrl, @Nullable String user, @Nullable String password) {
    return new Postgres(jdbcUrl, user, password);
  }

  /** See {@link #folder}. */
  record Folder(Path path) implements Location {}

  /** See {@link #memory}. */
  record Memory(UUID id) implements Location {}

  /** See {@link Location#url(String)}. A URL may hold a password, so no message repeats one. */
  record Postgres(String jdbcUrl, @Nullable String user, @Nullable String password)
      implements Location {
    private static final String SERVER = "([^/?@,]*:\\d+|[^/?@,:]*|\\[[^/?@,]*])";

    /** The driver logs a URL of any other shape as it refuses it. */
    private static final Pattern WELL_FORMED =
        Pattern.compile(
            "jdbc:postgresql:(//|(//" + SERVER + "(," + SERVER + ")*/)?[^/?]*)(\\?.*)?");

    public Postgres {
      if (!WELL_FORMED.matcher(jdbcUrl).matches() || Driver.parseURL(jdbcUrl, null) == null) {
        throw new StartupException(
            "The database URL must look like jdbc:postgresql://HOST:PORT/NAME?user=USER&password=PASSWORD.");
      }
    }

    @Override
    public String toString() {
      return "Postgres";
    }
  }
}
