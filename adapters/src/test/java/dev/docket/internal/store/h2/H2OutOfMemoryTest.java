package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.docket.internal.store.DataSources;
import dev.docket.jdbc.Location;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.StringDataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Memory runs out inside H2 at chosen points, through a key type of the test's own. */
@Timeout(60)
public class H2OutOfMemoryTest {
  private static final AtomicReference<Runnable> ON_WRITE = new AtomicReference<>();
  private static final AtomicReference<Runnable> ON_COMPARE = new AtomicReference<>();

  private DataSource source;
  private Connection writer;
  private MVStore store;

  /** With the heap full, H2 cannot even describe the error, and so does not note it. */
  private static final class HeapFull extends OutOfMemoryError {
    @Override
    public String toString() {
      if (StackWalker.getInstance()
          .walk(frames -> frames.anyMatch(at -> at.getClassName().startsWith("org.h2.mvstore")))) {
        throw this;
      }
      return "HeapFull";
    }
  }

  /** H2 finds it again by its class's name. */
  public static final class Key extends BasicDataType<String> {
    public static final Key INSTANCE = new Key();

    @Override
    public int compare(String one, String other) {
      runOnce(ON_COMPARE);
      return one.compareTo(other);
    }

    @Override
    public void write(WriteBuffer buffer, String key) {
      runOnce(ON_WRITE);
      StringDataType.INSTANCE.write(buffer, key);
    }

    @Override
    public String read(ByteBuffer buffer) {
      return StringDataType.INSTANCE.read(buffer);
    }

    @Override
    public int getMemory(String key) {
      return 64;
    }

    @Override
    public String[] createStorage(int size) {
      return new String[size];
    }

    private static void runOnce(AtomicReference<Runnable> hook) {
      Runnable armed = hook.getAndSet(null);
      if (armed != null) {
        armed.run();
      }
    }
  }

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    source = DataSources.of(Location.folder(folder));
    writer = source.getConnection();
    store = H2DataSource.store(writer);
    writer.createStatement().execute("create table note (id int primary key, body varchar)");
    writer.setAutoCommit(false);
    insert(1, "acknowledged");
    writer.commit();
    H2DataSource.sync(writer);
  }

  @AfterEach
  void shutDown() throws SQLException {
    ON_WRITE.set(null);
    ON_COMPARE.set(null);
    source.getConnection().createStatement().execute("shutdown");
  }

  @Test
  void noChunkFollowsOneThatWasNotWritten() throws SQLException {
    failToWriteACommit();
    var unused =
        catchThrowable(
            () -> {
              store.openMap("other").put("any", "change");
              store.commit();
            });
    store.closeImmediately();

    assertThat(ids()).containsExactly(1);
  }

  @Test
  void aCommitWhoseChunkWasNotWrittenIsNotTakenForDurable() throws SQLException {
    failToWriteACommit();

    assertThatThrownBy(() -> H2DataSource.sync(writer)).isNotNull();
    assertThat(ids()).containsExactly(1);
  }

  @Test
  void halfACommitIsNeverStored() throws SQLException {
    changeAroundAKey();
    store.setAutoCommitDelay(0); // It stores at each commit's end, as it does after a large one.
    ON_COMPARE.set(
        () -> {
          throw new OutOfMemoryError();
        });

    assertThatThrownBy(writer::commit).isNotNull();
    assertThat(ids()).containsExactly(1);
  }

  @Test
  void anOpeningThatFailsInFinishingACommitChangesNothing() throws SQLException {
    changeAroundAKey();
    ON_COMPARE.set(
        () -> {
          store.commit();
          throw new OutOfMemoryError();
        });
    assertThatThrownBy(writer::commit).isNotNull();
    ON_COMPARE.set(
        () -> {
          throw new OutOfMemoryError();
        });

    assertThatThrownBy(source::getConnection).isNotNull();
    assertThat(ids()).containsExactly(1, 2, 3);
  }

  @Test
  void longRowsAfterManyShortOnesDoNotShareAPage() throws SQLException {
    for (int id = 2; id < 3_000; id++) {
      insert(id, id < 2_960 ? "short" : "x".repeat(100_000));
    }
    writer.commit();

    assertThat(
            store.getMapNames().stream()
                .filter(name -> name.startsWith("table."))
                .mapToLong(name -> mostInALeaf(store.openMap(name).getRootPage()))
                .max()
                .orElseThrow())
        .isBetween(200_000L, 6 * 200_000L);
  }

  private static <K, V> long mostInALeaf(Page<K, V> page) {
    long bytes = 0;
    if (page.isLeaf()) {
      for (int i = 0; i < page.getKeyCount(); i++) {
        bytes += page.map.getValueType().getMemory(page.getValue(i));
      }
    } else {
      for (int i = 0; i < page.getRawChildPageCount(); i++) {
        bytes = Math.max(bytes, mostInALeaf(page.getChildPage(i)));
      }
    }
    return bytes;
  }

  private void failToWriteACommit() throws SQLException {
    changeAroundAKey();
    writer.commit();
    ON_WRITE.set(
        () -> {
          throw new HeapFull();
        });
    store.setAutoCommitDelay(0);
    try {
      store.commit();
    } catch (HeapFull expected) {
      assertThat(store.getPanicException()).isNull();
    }
  }

  private void changeAroundAKey() throws SQLException {
    insert(2, "before");
    ((SessionLocal) writer.unwrap(JdbcConnection.class).getSession())
        .getTransaction()
        .openMap("keys", Key.INSTANCE, StringDataType.INSTANCE)
        .put("key", "value");
    insert(3, "after");
  }

  private void insert(int id, String body) throws SQLException {
    try (PreparedStatement insert = writer.prepareStatement("insert into note values (?, ?)")) {
      insert.setInt(1, id);
      insert.setString(2, body);
      insert.execute();
    }
  }

  private List<Integer> ids() throws SQLException {
    List<Integer> ids = new ArrayList<>();
    try (Connection again = source.getConnection();
        ResultSet rows = again.createStatement().executeQuery("select * from note order by id")) {
      while (rows.next()) {
        ids.add(rows.getInt(1));
      }
    }
    return ids;
  }
}
