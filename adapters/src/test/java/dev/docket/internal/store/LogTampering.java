package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.jdbc.Location;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jooq.DSLContext;

/** Changes the stored log behind Docket's back. */
public final class LogTampering {
  private LogTampering() {}

  /**
   * Passes every entry in a block through the change, and packs the block again with the links that
   * it had. Returns how many entries were changed.
   */
  public static int rewrite(ReadStore store, UnaryOperator<LogEntry> change) {
    return store.runJob(
        job -> {
          List<LogEntry> changed = new ArrayList<>();
          new BlockTable(job.sql())
              .forEach(
                  Long.MAX_VALUE,
                  block -> {
                    LogBlock.Contents before = block.unpack();
                    List<LogEntry> after = before.entries().stream().map(change).toList();
                    if (changed.addAll(
                        after.stream()
                            .filter(entry -> !before.entries().contains(entry))
                            .toList())) {
                      job.sql()
                          .execute("delete from docket_block where position = ?", block.position());
                      new BlockTable(job.sql())
                          .insert(List.of(LogBlock.pack(before.previousLink(), after)));
                    }
                  });
          job.commit();
          return changed.size();
        });
  }

  public static LogEntry withPayload(LogEntry entry, String payload) {
    return new LogEntry(
        entry.position(),
        entry.stream(),
        entry.sequence(),
        entry.type(),
        entry.revision(),
        entry.tenant(),
        entry.timeMicros(),
        entry.metadata(),
        payload.getBytes(UTF_8),
        entry.link(),
        entry.originalDigest());
  }

  /** Moves the log of a store that is not in use into a row for each entry, as format 1 had it. */
  public static void unpackIntoRows(Location location) {
    try (Database database = Database.open(location)) {
      JdbcStore.forWork(database)
          .runJob(
              job -> {
                DSLContext sql = job.sql();
                new BlockTable(sql)
                    .forEach(
                        Long.MAX_VALUE,
                        block -> block.unpack().entries().forEach(entry -> insertRow(sql, entry)));
                sql.execute("delete from docket_block");
                sql.execute("delete from docket_stream");
                job.commit();
                return job;
              });
    }
  }

  private static void insertRow(DSLContext sql, LogEntry entry) {
    sql.execute(
        "insert into docket_event values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        entry.position(),
        entry.stream(),
        entry.sequence(),
        entry.type(),
        entry.revision(),
        entry.tenant(),
        entry.timeMicros(),
        entry.metadata(),
        entry.payload(),
        entry.isRedacted()
            ? ByteBuffer.allocate(64).put(entry.link()).put(entry.originalDigest()).array()
            : entry.link());
  }
}
