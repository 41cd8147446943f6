package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.store.DataSources;
import dev.docket.internal.store.EmbeddedH2;
import dev.docket.internal.store.SqlFaults;
import dev.docket.jdbc.Location;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.value.ValueVarchar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2DataSourceTest {
  /** The thread that stores a chunk writes it, so chunks cannot pile up behind a slow disk. */
  @Test
  void noChunkWaitsInMemory(@TempDir Path folder) throws SQLException {
    try (Connection writer = DataSources.of(Location.folder(folder)).getConnection()) {
      MVStore store = H2DataSource.store(writer);
      for (int i = 0; i < 20; i++) {
        store.openMap("texts").put(i, "x".repeat(200_000));
        long version = store.tryCommit();

        assertThat(store.getFileStore().lastChunkVersion()).isGreaterThanOrEqualTo(version);
      }
      writer.createStatement().execute("shutdown");
    }
  }

  @Test
  void commitsOfSeveralSessionsNeedNoChunkEach(@TempDir Path folder) throws SQLException {
    DataSource source = DataSources.of(Location.folder(folder));
    try (Connection writer = source.getConnection();
        Connection other = source.getConnection()) {
      Statement change = writer.createStatement();
      change.execute("create table entry (id uuid primary key)");
      writer.setAutoCommit(false);
      other.setAutoCommit(false);
      long before = H2DataSource.store(writer).getCurrentVersion();
      for (int i = 0; i < 200; i++) {
        other.createStatement().execute("insert into entry values (random_uuid())");
        other.commit();
        change.execute("insert into entry values (random_uuid())");
        writer.commit();
        H2DataSource.sync(writer);
      }

      assertThat(H2DataSource.store(writer).getCurrentVersion() - before).isLessThan(100);
      H2Shutdown.close(writer);
    }
    assertThat(folder.toFile().list()).containsExactly("docket.mv.db");
  }

  @Test
  void anUpdateWritesOnlyTheIndexesThatChangeAndAnyH2ReadsTheFile(@TempDir Path folder)
      throws SQLException {
    try (Connection writer = DataSources.of(Location.folder(folder)).getConnection()) {
      Statement change = writer.createStatement();
      change.execute("create table entry (id bigint primary key, code int unique, total int)");
      change.execute("insert into entry values (1, 1, 0), (2, 2, 0)");
      writer.setAutoCommit(false);
      change.execute("update entry set total = 5 where id = 1");

      assertThat(H2RowChanges.undoLog(writer.unwrap(H2Connection.class).session()).values())
          .as("the row's lock and its change")
          .hasSize(2);
      assertThatThrownBy(() -> change.execute("update entry set code = 2 where id = 1"))
          .hasMessageContaining("Unique index");
      change.execute("update entry set code = 3 - code");
      change.execute("update entry set code = 7 where code = 2");
      change.execute("update entry set id = 9 where id = 1");
      writer.commit();
      H2Shutdown.close(writer);
    }
    try (Connection plain =
            DriverManager.getConnection(
                "jdbc:h2:" + folder.resolve("docket") + ";DATABASE_TO_LOWER=TRUE");
        ResultSet row =
            plain.createStatement().executeQuery("select id, total from entry where code = 7")) {
      assertThat(row.next()).isTrue();
      assertThat(List.of(row.getInt(1), row.getInt(2))).containsExactly(9, 5);
      try (ResultSet script = plain.createStatement().executeQuery("script nodata")) {
        while (script.next()) {
          assertThat(script.getString(1)).doesNotContain("ENGINE");
        }
      }
    }
  }

  @Test
  void theFileStaysNearItsLiveDataUnderRandomWrites(@TempDir Path folder) throws SQLException {
    try (Connection writer = DataSources.of(Location.folder(folder)).getConnection()) {
      MVStore store = H2DataSource.store(writer);
      H2Internals.replace(MVStore.class, "autoCommitMemory", store, 1 << 20);
      Statement change = writer.createStatement();
      change.execute("create table entry (id uuid primary key, text varchar)");
      for (int i = 0; i < 200; i++) {
        change.execute("insert into entry select uuid(), space(200) from system_range(1, 50)");
        H2DataSource.sync(writer);
        H2Compaction.step(store); // So that nothing depends on the background thread's pace.
      }

      assertThat(store.getFileStore().size()).isLessThan(4 * 200 * 50 * 250);
      change.execute("shutdown");
    }
  }

  @Test
  void largeChunksShareOneBuffer(@TempDir Path folder) throws SQLException {
    try (Connection writer = DataSources.of(Location.folder(folder)).getConnection()) {
      FileStore<?> file = H2DataSource.store(writer).getFileStore();
      writer.createStatement().execute("shutdown immediately");
      WriteBuffer first = file.getWriteBuffer();
      byte[] array = first.put(new byte[8 << 20]).getBuffer().array();
      file.releaseWriteBuffer(first);
      WriteBuffer second = file.getWriteBuffer();

      assertThat(second.getBuffer().array() == array).isTrue();
    }
  }

  @Test
  void aLazyQueryOutlivesTheRowsThatItReads(@TempDir Path folder) throws SQLException {
    DataSource source = DataSources.of(Location.folder(folder));
    try (Connection writer = source.getConnection();
        Connection reader = source.getConnection()) {
      Statement change = writer.createStatement();
      change.execute(
          "create table texts as select 0 x, repeat('x', 20000) t from system_range(1, 50)");
      change.execute("checkpoint");
      change.execute("update texts set x = x + 1"); // The rows now have a chunk to themselves.
      change.execute("checkpoint");

      int read =
          H2LazyQuery.during(
              reader,
              () -> {
                ResultSet rows = reader.prepareStatement("select t from texts").executeQuery();
                int count = 0;
                for (; rows.next(); count++) {
                  change.execute("update texts set x = x + 1");
                  change.execute("checkpoint");
                  H2DataSource.store(writer).getFileStore().setCacheSize(16); // Empties it.
                }
                return count;
              });

      assertThat(read).isEqualTo(50);
      change.execute("shutdown");
    }
  }

  @Test
  void aLazyQueryCopiesNoDerivedTable() throws SQLException {
    try (Connection reader = DataSources.of(Location.memory()).getConnection()) {
      String failsAtItsThirdRow = "(select 6 / (3 - n) q from (values 1, 2, 3) numbers (n))";
      EmbeddedH2.Queries<Integer> first =
          () -> {
            ResultSet rows =
                reader
                    .createStatement()
                    .executeQuery("select q from " + failsAtItsThirdRow + " limit 1");
            rows.next();
            return rows.getInt(1);
          };

      assertThat(H2LazyQuery.during(reader, first)).isEqualTo(3);
      assertThatThrownBy(first::run).hasMessageContaining("Division by zero");
    }
  }

  @Test
  void noCacheKeepsALongText() {
    DataSources.of(Location.memory());
    String text = "x".repeat(100_000);
    ValueVarchar.get(text);

    assertThat(ValueVarchar.get(new String(text)).getString() == text).isFalse();
  }

  @Test
  void anInterruptDuringASyncDoesNotStopTheDatabase(@TempDir Path folder) throws SQLException {
    try (Connection writer = DataSources.of(Location.folder(folder)).getConnection()) {
      writer.createStatement().execute("create table kept as select repeat('x', 2000000)");
      Thread.currentThread().interrupt();
      try {
        H2DataSource.sync(writer);
      } finally {
        Thread.interrupted();
      }

      assertThat(writer.createStatement().executeQuery("select 1 from kept").next()).isTrue();
      writer.createStatement().execute("shutdown");
    }
  }

  /** A pool that closes waits this long for a connection that it is opening, and then warns. */
  @Test
  void keepsTheLoginTimeoutThatAPoolGivesIt() throws SQLException {
    DataSource source = DataSources.of(Location.memory());
    source.setLoginTimeout(5);

    assertThat(source.getLoginTimeout()).isEqualTo(5);
  }

  @Test
  void aDatabaseThatHasDiedOpensAgainWhateverItsOldSessionsDo(@TempDir Path folder)
      throws SQLException {
    DataSource source = DataSources.of(Location.folder(folder));
    Connection writer = source.getConnection();
    Statement idle = source.getConnection().createStatement();
    writer.createStatement().execute("create table kept as select 1");
    H2DataSource.sync(writer);
    H2DataSource.store(writer).closeImmediately();

    source.getConnection().close();
    assertThatThrownBy(() -> idle.execute("select * from kept"))
        .isInstanceOfSatisfying(
            SQLException.class,
            lost ->
                assertThat(SqlFaults.translate(lost))
                    .isInstanceOf(StoreUnavailableException.class));

    try (Connection again = source.getConnection()) {
      assertThat(again.createStatement().executeQuery("select * from kept").next()).isTrue();
      again.createStatement().execute("shutdown");
    }
  }
}
