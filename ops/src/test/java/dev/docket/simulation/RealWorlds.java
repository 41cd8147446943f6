package dev.docket.simulation;

import dev.docket.bench.LocalPostgres;
import dev.docket.internal.store.h2.H2FilePath;
import dev.docket.jdbc.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.springframework.util.FileSystemUtils;

/**
 * Runs worlds on real threads and in real time, so a seed fixes the steps but not how they
 * interleave. An odd seed has three nodes and two logs on PostgreSQL, and an even one has H2 in a
 * folder.
 */
final class RealWorlds implements Worlds {
  private LocalPostgres postgres;

  @Override
  public String run(long seed, int histories, Set<Feature> always, CoverageCounts coverage) {
    if (seed % 2 != 0) {
      postgres = postgres == null ? new LocalPostgres() : postgres;
      List<Location> logs =
          List.of(Location.url(postgres.newDatabase()), Location.url(postgres.newDatabase()));
      var topology = new Topology(3, logs, () -> {});
      return new World(seed, topology, coverage).run(histories, always, true);
    }
    Path folder = temporaryFolder();
    try {
      var topology = new Topology(1, List.of(Location.folder(folder)), () -> loseUnsynced(folder));
      return new World(seed, topology, coverage).run(histories, always, true);
    } finally {
      FileSystemUtils.deleteRecursively(folder.toFile());
    }
  }

  @Override
  public void close() {
    if (postgres != null) {
      postgres.close();
    }
  }

  private static void loseUnsynced(Path folder) {
    String file = H2FilePath.of(folder.resolve("docket").toString());
    try (Connection connection =
        DriverManager.getConnection("jdbc:h2:" + file + ";DATABASE_TO_LOWER=TRUE")) {
      connection.createStatement().execute("shutdown immediately");
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("docket-simulation-");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
