package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.store.DataSources;
import dev.docket.jdbc.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A chunk that is captured while other sessions write, and is the last before a kill. */
@Timeout(60)
class H2AtomicCaptureTest {
  @TempDir Path work;

  /** The capture pauses before its second table, and goes on once the session ends or waits. */
  @ParameterizedTest
  @ValueSource(strings = {"commit", "rollback", "update b set n = 2"})
  void holdsNoPartOfATransaction(String meanwhile) throws Exception {
    DataSource source = twoTables();
    try (Connection session = source.getConnection();
        Connection other = source.getConnection()) {
      session.setAutoCommit(false);
      session.createStatement().execute("update a set n = 1");
      if (!meanwhile.startsWith("update")) {
        session.createStatement().execute("update b set n = 1");
      }
      var statement = new FutureTask<>(() -> session.createStatement().execute(meanwhile));
      pauseBeforeLastTable(H2DataSource.store(other), () -> runUntilItEndsOrWaits(statement));

      H2DataSource.store(other).commit();
      Path killed = copy();
      statement.get();

      assertThat(valuesIn(killed)).containsOnly(0);
      other.createStatement().execute("shutdown immediately");
    }
  }

  @Test
  void neitherStopsNorSplitsABusySession() throws Exception {
    DataSource source = twoTables();
    var more = new AtomicBoolean(true);
    try (Connection session = source.getConnection();
        Connection other = source.getConnection()) {
      session.setAutoCommit(false);
      var writes =
          new FutureTask<>(
              () -> {
                for (int n = 1; more.get(); n++) {
                  session
                      .createStatement()
                      .execute("update a set n = n + 1; update b set n = n + 1");
                  session.createStatement().execute(n % 3 == 0 ? "rollback" : "commit");
                }
                return true;
              });
      new Thread(writes).start();
      List<Path> killed = new ArrayList<>();
      try {
        for (int i = 0; i < Integer.getInteger("captures", 10); i++) {
          H2DataSource.sync(other);
          H2DataSource.store(other).executeFilestoreOperation(() -> killed.add(copy()));
        }
      } finally {
        more.set(false);
      }
      writes.get();

      for (Path folder : killed) {
        assertThat(valuesIn(folder).stream().distinct()).hasSize(1);
      }
      other.createStatement().execute("shutdown immediately");
    }
  }

  private DataSource twoTables() throws SQLException {
    DataSource source = DataSources.of(Location.folder(work.resolve("live")));
    try (Connection first = source.getConnection()) {
      first.createStatement().execute("create table a as select 0 n; create table b as select 0 n");
      H2DataSource.sync(first);
    }
    return source;
  }

  @SuppressWarnings("unchecked")
  private static void pauseBeforeLastTable(MVStore store, Runnable pause) {
    var maps =
        (Map<Integer, MVMap<?, ?>>)
            H2Internals.read(H2Internals.field(MVStore.class, "maps"), store);
    MVMap<?, ?> last =
        maps.values().stream()
            .filter(map -> map.getName().startsWith("table."))
            .reduce((earlier, later) -> later)
            .orElseThrow();
    var armed = new AtomicBoolean(true);
    var pausing =
        new ConcurrentHashMap<>(maps) {
          @Override
          public Collection<MVMap<?, ?>> values() {
            if (!new Throwable().getStackTrace()[1].getMethodName().equals("collectChangedMapRoots")
                || !armed.getAndSet(false)) {
              return super.values();
            }
            return new ArrayList<>(super.values()) {
              @Override
              public Iterator<MVMap<?, ?>> iterator() {
                return stream().peek(map -> pauseAt(map)).iterator();
              }
            };
          }

          private void pauseAt(MVMap<?, ?> map) {
            if (map.getId() == last.getId()) {
              pause.run();
            }
          }
        };
    H2Internals.replace(MVStore.class, "maps", store, pausing);
  }

  private static void runUntilItEndsOrWaits(Runnable statement) {
    var thread = new Thread(statement);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private Path copy() {
    try (var files = Files.newDirectoryStream(work.resolve("live"))) {
      Path copy = Files.createTempDirectory(work, "killed");
      for (Path file : files) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
      return copy;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * As two open transactions see them. One with the old one's id would take its rows as its own.
   */
  private static List<Integer> valuesIn(Path folder) throws SQLException {
    DataSource source = DataSources.of(Location.folder(folder));
    List<Integer> values = new ArrayList<>();
    try (Connection one = source.getConnection();
        Connection two = source.getConnection()) {
      for (Connection reader : List.of(one, two)) {
        reader.setAutoCommit(false);
        ResultSet row = reader.createStatement().executeQuery("select a.n, b.n from a, b");
        assertThat(row.next()).isTrue();
        values.addAll(List.of(row.getInt(1), row.getInt(2)));
      }
      two.createStatement().execute("shutdown immediately");
    }
    return values;
  }
}
