package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.store.DataSources;
import dev.docket.jdbc.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The power is cut as files are about to be synced. Each later life starts from a cut or a clean
 * stop of the one before. {@code -Dlives} and {@code -Dseed} give longer and other runs.
 */
@Timeout(600)
class H2PowerCutTest {
  private static final int COMMITS_PER_LIFE = 150;
  private static final int ROWS_PER_COMMIT = 6;

  private final Random random = new Random(Long.getLong("seed", 1));
  @TempDir Path work;
  private volatile int acknowledged;

  private record Cut(Path folder, int acknowledged) {}

  @Test
  void everyAcknowledgedCommitSurvivesWhole() throws Exception {
    Path folder = Files.createTempDirectory(work, "first");
    try (Connection first = DataSources.of(Location.folder(folder)).getConnection()) {
      run(first, "create table head as select 0 n");
      run(first, "create table entry (id int unique, n int, text varchar)");
      run(first, "create table seat (id int primary key, place int unique)");
      run(first, "create table pair (n int unique)");
      run(first, "insert into seat values (0, 0), (1, 1)");
      H2Shutdown.close(first);
    }
    for (int life = 0; life < Integer.getInteger("lives", 3); life++) {
      List<Cut> cuts = live(folder);
      assertThat(cuts).hasSizeGreaterThan(5);
      if (life % 2 == 0) {
        folder = copyOf(cuts.get(cuts.size() / 2 + random.nextInt(cuts.size() / 2)).folder());
      }
      for (Cut cut : cuts) {
        try (Connection again = DataSources.of(Location.folder(cut.folder())).getConnection()) {
          assertThat(lastCommit(again)).isBetween(cut.acknowledged(), cut.acknowledged() + 1);
          run(again, "shutdown immediately");
        }
      }
    }
  }

  private List<Cut> live(Path folder) throws SQLException, IOException {
    try (Connection before = DataSources.of(Location.folder(copyOf(folder))).getConnection()) {
      acknowledged = lastCommit(before);
      run(before, "shutdown immediately");
    }
    List<Cut> cuts = new CopyOnWriteArrayList<>();
    DataSource source =
        PowerCutDisk.database(
            folder,
            file -> {
              if (cuts.size() < 4 || random.nextInt(file.endsWith("docket.mv.db") ? 14 : 40) == 0) {
                var cut = new Cut(Files.createTempDirectory(work, "cut"), acknowledged);
                PowerCutDisk.cut(random, cut.folder());
                cuts.add(cut);
              }
            });
    try (Connection writer = source.getConnection();
        Connection other = source.getConnection()) {
      H2Internals.replace(MVStore.class, "autoCommitMemory", H2DataSource.store(writer), 150_000);
      writer.setAutoCommit(false);
      var stopping = new AtomicBoolean();
      var turns = new Semaphore(0);
      var beside = CompletableFuture.runAsync(() -> writePairs(source, turns, stopping));
      for (int n = acknowledged + 1, end = n + COMMITS_PER_LIFE; n < end; n++) {
        turns.release();
        write(n % 3 == 0 ? other : writer, n);
        H2DataSource.sync(writer);
        acknowledged = n;
      }
      stopping.set(true);
      turns.release();
      beside.join();
      H2Shutdown.close(writer);
    }
    return cuts;
  }

  /** Another session's commits, which nobody waits for, and which overlap the writer's. */
  private static void writePairs(DataSource source, Semaphore turns, AtomicBoolean stopping) {
    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      for (turns.acquireUninterruptibly(); !stopping.get(); turns.acquireUninterruptibly()) {
        run(connection, "insert into pair select count(*) from pair");
        run(connection, "insert into pair select count(*) from pair");
        connection.commit();
      }
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** It inserts rows at random keys, deletes one, and swaps two unique values. */
  private static void write(Connection connection, int n) throws SQLException {
    boolean autoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
    for (int row = 0; row < ROWS_PER_COMMIT; row++) {
      run(connection, "insert into entry values (?, ?, repeat('x', 100))", id(n, row), n);
    }
    run(connection, "delete from entry where id = ?", id(n - 1, 0));
    run(connection, "update seat set place = 1 - place");
    run(connection, "update head set n = ?", n);
    if (n % 70 == 0) {
      run(connection, "create table if not exists head (n int)"); // It commits, and does no more.
    }
    connection.commit();
    connection.setAutoCommit(autoCommit);
  }

  /** Also checks that the tables and their indexes hold exactly the commits up to it. */
  private static int lastCommit(Connection connection) throws SQLException {
    int last = numbers(connection, "select n from head").get(0);
    List<Integer> ids =
        IntStream.rangeClosed(1, last)
            .flatMap(n -> IntStream.range(n == last ? 0 : 1, ROWS_PER_COMMIT).map(r -> id(n, r)))
            .sorted()
            .boxed()
            .toList();
    assertThat(numbers(connection, "select id from entry order by id")).isEqualTo(ids);
    assertThat(numbers(connection, "select id from entry where text like 'x%' order by id + 0"))
        .isEqualTo(ids);
    assertThat(numbers(connection, "select id from seat where place = 0"))
        .containsExactly(last % 2);
    List<Integer> pairs = numbers(connection, "select n from pair order by n");
    assertThat(pairs).isEqualTo(IntStream.range(0, pairs.size() / 2 * 2).boxed().toList());
    return last;
  }

  private static int id(int commit, int row) {
    return (commit * ROWS_PER_COMMIT + row) * 0x9E3779B1;
  }

  private Path copyOf(Path folder) throws IOException {
    try (var files = Files.newDirectoryStream(folder)) {
      Path copy = Files.createTempDirectory(work, "copy");
      for (Path file : files) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
      return copy;
    }
  }

  private static void run(Connection connection, String sql, int... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setInt(i + 1, values[i]);
      }
      statement.execute();
    }
  }

  private static List<Integer> numbers(Connection connection, String sql) throws SQLException {
    List<Integer> numbers = new ArrayList<>();
    try (ResultSet rows = connection.createStatement().executeQuery(sql)) {
      while (rows.next()) {
        numbers.add(rows.getInt(1));
      }
    }
    return numbers;
  }
}
