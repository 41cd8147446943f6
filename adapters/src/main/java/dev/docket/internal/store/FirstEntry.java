package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.jdbc.Location;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Shows which log a database holds, before anything in it is migrated or changed. */
public final class FirstEntry {

  private FirstEntry() {}

  /**
   * Gives the check the log's first entry, if it has one. The caller must go on to open the
   * database unless this throws, since H2 stays open.
   */
  public static void check(Location location, Consumer<Optional<LogEntry>> check) {
    DatabaseVendor vendor = DatabaseVendor.of(location);
    DataSource source = DataSources.primaryOf(location);
    try (Connection connection = source.getConnection()) {
      try {
        DSLContext sql = DSL.using(connection, vendor.dialect());
        StoreVersion.refuseNewer(sql);
        check.accept(
            StoredLog.tables(sql).contains("docket_event")
                ? new JdbcLogReader(sql, JdbcLogReader.findCutover(sql)).at(1)
                : Optional.empty());
      } catch (RuntimeException refused) {
        if (location instanceof Location.Folder) {
          EmbeddedH2.INSTANCE.shutDown(connection);
        }
        throw refused;
      }
    } catch (SQLException failure) {
      throw DataSources.cannotOpen(location, failure);
    }
  }
}
