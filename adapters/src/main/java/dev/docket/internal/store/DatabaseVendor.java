package dev.docket.internal.store;

import dev.docket.internal.log.LogFormat;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/** What differs between the two databases. */
public enum DatabaseVendor {
  H2,
  POSTGRESQL;

  /**
   * A session that is silent while it holds a lock is ended after this long, even if its node has a
   * heartbeat.
   */
  public static final Duration FROZEN_WRITER_LIMIT = Duration.ofSeconds(10);

  public static DatabaseVendor of(Location location) {
    return location instanceof Location.Postgres ? POSTGRESQL : H2;
  }

  /** Whether other nodes may be writing to the same log. */
  public boolean isShared() {
    return this == POSTGRESQL;
  }

  public Capabilities capabilities() {
    return new Capabilities(
        "storage",
        name().toLowerCase(Locale.ROOT) + "@1",
        Map.of(
            "format", LogFormat.VERSION, "strictSerializable", true, "severalNodes", isShared()));
  }

  SQLDialect dialect() {
    return this == H2 ? SQLDialect.H2 : SQLDialect.POSTGRES;
  }

  /** H2's repeatable read fixes each table only when it is first read. */
  String snapshotIsolation() {
    return this == H2 ? "TRANSACTION_SERIALIZABLE" : "TRANSACTION_REPEATABLE_READ";
  }

  /**
   * Until it has analysed a table, PostgreSQL takes a tenant for a few rows, and would join by
   * comparing each row with a copy of all the others.
   */
  String readerSetUp(Duration limit) {
    return this == H2
        ? "set query_timeout " + limit.toMillis()
        : "set statement_timeout = "
            + limit.toMillis()
            + "; set jit = off; set plan_cache_mode = force_custom_plan; set enable_material = off";
  }

  /**
   * PostgreSQL keeps a plan that it made while a table was empty, and would go on scanning it as it
   * grows.
   */
  List<String> workerSetUp() {
    return this == H2 ? List.of() : List.of("set enable_seqscan = off", "set jit = off");
  }

  List<String> writerSetUp() {
    List<String> setUp = new ArrayList<>(workerSetUp());
    if (this == POSTGRESQL) {
      // Otherwise each bulk write is planned again for the length of its arrays.
      setUp.add("set plan_cache_mode = force_generic_plan");
      setUp.add("set idle_in_transaction_session_timeout = " + FROZEN_WRITER_LIMIT.toMillis());
      // A commit that no replica has confirmed gives only a warning.
      setUp.add("set client_min_messages = warning");
      setUp.add("set lock_timeout = " + FROZEN_WRITER_LIMIT.multipliedBy(2).toMillis());
      setUp.add(
          "select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'");
    }
    return setUp;
  }

  /** A heartbeat that is lost does no harm, and one that waits for a disk or a replica does. */
  public List<String> heartbeatSetUp() {
    return this == H2 ? List.of() : List.of("set synchronous_commit = off", "set jit = off");
  }

  /** Makes what has been committed durable. H2 acknowledges commits that a kill would lose. */
  public void sync(DSLContext sql) {
    if (this == H2) {
      sql.connection(EmbeddedH2.INSTANCE::sync);
    }
  }

  /** PostgreSQL is told to compress neither a block nor a file. */
  Map<String, String> migrationPlaceholders() {
    return this == H2
        ? Map.of("text", "varchar", "blob", "blob", "blockStorage", "", "fileStorage", "")
        : Map.of(
            "text",
            "text collate \"C\"",
            "blob",
            "bytea",
            "blockStorage",
            "alter table docket_block alter data set storage external",
            "fileStorage",
            "alter table docket_file alter content set storage external");
  }
}
