package dev.docket.internal.store;

import static dev.docket.internal.log.proof.EvidenceCitation.FILE_PART_BYTES;

import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Files in the log's own database. Each part is read or written in a transaction of its own, so a
 * transfer holds one part in memory, and no connection while it waits for its client.
 */
public final class FileTable {
  /** The connections of the readers' pool that queries leave free. */
  private static final int MAX_CONNECTIONS = 3;

  private static final int MAX_WRITE_ATTEMPTS = 3;

  /** The writer's next sync waits for whatever H2 has not written yet. */
  private static final int PARTS_PER_SYNC = 16;

  private final Database database;
  private final Semaphore connections = new Semaphore(MAX_CONNECTIONS, true);

  public FileTable(Database database) {
    this.database = database;
  }

  void put(String tenant, String sha256, long bytes, InputStream content) throws IOException {
    long parts = Math.max(1, (bytes + FILE_PART_BYTES - 1) / FILE_PART_BYTES);
    for (int part = 0; part < parts; part++) {
      boolean syncs = part == parts - 1 || (part + 1) % PARTS_PER_SYNC == 0;
      putPart(tenant, sha256, part, content.readNBytes(FILE_PART_BYTES), syncs);
    }
  }

  /** An attempt fails if another upload of the same file is storing the same part. */
  private void putPart(String tenant, String sha256, int part, byte[] content, boolean syncs) {
    for (int attempt = 1; ; attempt++) {
      try {
        connected(
            sql -> {
              insert(sql, tenant, sha256, part, content);
              sql.connection(Connection::commit);
              if (syncs) {
                database.sync(sql);
              }
              return true;
            });
        return;
      } catch (RuntimeException failure) {
        if (attempt == MAX_WRITE_ATTEMPTS) {
          throw failure;
        }
      }
    }
  }

  /**
   * Passes on each part of a file that another log lacks, with its number, until the receiver
   * returns false. Parts are always stored in order.
   */
  public void offerMissing(
      FileTable other, String tenant, String sha256, BiPredicate<Integer, byte[]> receiver) {
    int whole = connected(sql -> parts(sql, tenant, sha256));
    for (int next = other.connected(sql -> parts(sql, tenant, sha256)); next < whole; next++) {
      int part = next;
      byte[] content = connected(sql -> find(sql, tenant, sha256, part)).orElse(null);
      if (content != null && !receiver.test(part, content)) {
        return;
      }
    }
  }

  private static int parts(DSLContext sql, String tenant, String sha256) {
    return JdbcStatements.query(
            sql,
            "select coalesce(max(part) + 1, 0) from docket_file where tenant = ? and sha256 = ?",
            row -> row.getInt(1),
            tenant,
            sha256)
        .get(0);
  }

  Optional<InputStream> open(String tenant, String sha256) {
    return open(part -> connected(sql -> find(sql, tenant, sha256, part)));
  }

  /** Reads through a job's connection, and holds no transaction open between parts. */
  static Optional<InputStream> open(JobConnection job, String tenant, String sha256) {
    return open(
        part -> {
          Optional<byte[]> content = find(job.sql(), tenant, sha256, part);
          job.commit();
          return content;
        });
  }

  private static Optional<InputStream> open(IntFunction<Optional<byte[]>> parts) {
    return parts.apply(0).map(first -> new PartStream(parts, first));
  }

  public static void insert(
      DSLContext sql, String tenant, String sha256, int part, byte[] content) {
    if (JdbcStatements.first(
            sql,
            "select 1 from docket_file where tenant = ? and sha256 = ? and part = ?",
            row -> true,
            tenant,
            sha256,
            part)
        .isEmpty()) {
      JdbcStatements.batch(
          sql,
          "insert into docket_file (tenant, sha256, part, content) values (?, ?, ?, ?)",
          List.of(content),
          (insert, bytes) -> {
            insert.setString(1, tenant);
            insert.setString(2, sha256);
            insert.setInt(3, part);
            insert.setBytes(4, bytes);
          });
    }
  }

  /**
   * Removes a file in the writer's batch. H2 frees large values later by itself. PostgreSQL would
   * do so at once, so there the parts only move to the empty tenant, for {@link #purge}.
   */
  static void discard(DSLContext sql, String tenant, String sha256) {
    if (sql.family() == SQLDialect.H2) {
      sql.execute("delete from docket_file where tenant = ? and sha256 = ?", tenant, sha256);
    } else {
      sql.execute(
          "update docket_file set tenant = '', sha256 = ? where tenant = ? and sha256 = ?",
          UUID.randomUUID().toString(),
          tenant,
          sha256);
    }
  }

  public static boolean hasDiscarded(DSLContext sql) {
    return JdbcStatements.first(
            sql, "select 1 from docket_file where tenant = '' limit 1", row -> true)
        .isPresent();
  }

  /** Deletes the discarded parts, outside the writer. */
  public static void purge(JobConnection job) {
    job.sql().execute("delete from docket_file where tenant = ''");
    job.commit();
  }

  private static Optional<byte[]> find(DSLContext sql, String tenant, String sha256, int part) {
    return JdbcStatements.first(
        sql,
        "select content from docket_file where tenant = ? and sha256 = ? and part = ?",
        row -> row.getBytes(1),
        tenant,
        sha256,
        part);
  }

  private <T> T connected(Function<DSLContext, T> work) {
    connections.acquireUninterruptibly();
    try (Connection connection = database.reader()) {
      return work.apply(database.sql(connection));
    } catch (SQLException | RuntimeException failure) {
      throw SqlFaults.translate(failure);
    } finally {
      connections.release();
    }
  }

  /** A file's content, up to a part that is short or missing. */
  private static final class PartStream extends InputStream {
    private final IntFunction<Optional<byte[]>> parts;
    private ByteBuffer current;
    private int next = 1;

    PartStream(IntFunction<Optional<byte[]>> parts, byte[] first) {
      this.parts = parts;
      current = ByteBuffer.wrap(first);
    }

    @Override
    public int read() {
      return hasBytes() ? current.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (length > 0 && !hasBytes()) {
        return -1;
      }
      int count = Math.min(length, current.remaining());
      current.get(into, offset, count);
      return count;
    }

    private boolean hasBytes() {
      if (current.position() >= FILE_PART_BYTES && !current.hasRemaining()) {
        current = ByteBuffer.wrap(parts.apply(next).orElse(new byte[0]));
        next++;
      }
      return current.hasRemaining();
    }
  }
}
