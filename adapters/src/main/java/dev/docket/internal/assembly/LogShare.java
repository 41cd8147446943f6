package dev.docket.internal.assembly;

import dev.docket.internal.store.Database;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.util.stream.Stream;

/**
 * What one of a node's logs may take of the heap, and of its database server's connections.
 *
 * @param logs how many the node has
 * @param onServer how many of those are on this log's server
 */
record LogShare(String name, int logs, int onServer) {

  static final LogShare WHOLE = new LogShare(DocketSettings.MAIN_LOG, 1, 1);

  /** Sixteen logs on one server then fit PostgreSQL's default of 100 connections. */
  private static final int READERS_PER_SERVER = 32;

  /** Each kind of cache may take one part in this many of the heap, for all logs together. */
  private static final int HEAP_PARTS_PER_CACHE = 16;

  static LogShare of(String name, Location location, DocketSettings node) {
    long onServer =
        Stream.concat(Stream.of(node.location()), node.logs().values().stream())
            .filter(other -> server(other).equals(server(location)))
            .count();
    return new LogShare(name, node.logs().size() + 1, (int) onServer);
  }

  /** The share that was added to a log's own settings. */
  static LogShare in(DocketSettings settings) {
    return settings.adapter(LogShare.class).orElse(WHOLE);
  }

  private static Object server(Location location) {
    return location instanceof Location.Postgres postgres
        ? postgres.jdbcUrl().replaceFirst("[^/?]*(\\?.*)?$", "")
        : location;
  }

  /** What the server's log calls this log's store. */
  String subject() {
    return logs == 1 ? "The store" : "The store of the log " + name;
  }

  long heapBytes() {
    return Runtime.getRuntime().maxMemory() / logs;
  }

  /** The size of a cache that has {@code alone} where there is one log. */
  long cacheBytes(long alone) {
    return logs == 1 ? alone : Math.min(alone, heapBytes() / HEAP_PARTS_PER_CACHE);
  }

  int readConnections() {
    return Math.max(2, Math.min(Database.READERS, READERS_PER_SERVER / onServer));
  }
}
