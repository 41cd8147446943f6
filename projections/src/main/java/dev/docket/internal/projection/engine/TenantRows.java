package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LoggedEvent;
import java.util.List;
import java.util.Optional;
import org.jooq.SQLDialect;

/**
 * Says which rows of a read model are a tenant's, for its removal. A model that is filled only from
 * events with no tenant has none.
 */
public interface TenantRows {
  /**
   * What the {@code tenant} column of a table holds in the tenant's rows. Empty if the table has no
   * such column.
   */
  default Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return Optional.empty();
  }

  /**
   * Deletes what whole units of work put into the tables with no such column. The log still holds
   * them, and the tenant's earlier ones. The rows may be missing.
   */
  default void deleteRowsOf(
      JobConnection job, ReadModelVersion version, List<LoggedEvent> events) {}
}
