package dev.docket.internal.projection.tenancy;

import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.tenancy.Holding;
import dev.docket.internal.tenancy.Membership;
import dev.docket.internal.tenancy.Placement;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies the events of logs and tenants to their tables. They are rare, so each is written at
 * once.
 */
public final class DirectoryProjector implements Projector {

  private final DSLContext sql;
  private final ReadModelVersion version;
  private final DirectoryReader reader;
  private final TenantFence fence = new TenantFence();
  private @Nullable Map<String, Long> tenantCounts;

  DirectoryProjector(DSLContext sql, ReadModelVersion version) {
    this.sql = sql;
    this.version = version;
    reader = new DirectoryReader(sql, version);
  }

  public DirectoryReader reader() {
    return reader;
  }

  /** The writer makes its projectors anew in each epoch, and so the fence. */
  public void requireHeld(String tenant) {
    fence.requireHeld(reader, tenant);
  }

  /** The first of the logs with the fewest tenants. */
  public String emptiest(List<String> logs) {
    if (tenantCounts == null) {
      tenantCounts = reader.tenantCounts();
    }
    Map<String, Long> counts = tenantCounts;
    return Collections.min(logs, Comparator.comparing(log -> counts.getOrDefault(log, 0L)));
  }

  @Override
  public void apply(LoggedEvent event) {
    Object payload = event.payload();
    if (payload instanceof Membership.Named own) {
      put(DirectoryModel.LOGS, own.name(), own.id(), own.installation());
    } else if (payload instanceof Membership.Added further) {
      put(DirectoryModel.LOGS, further.name(), further.id(), null);
    } else if (payload instanceof Placement.Placed placed) {
      put(DirectoryModel.PLACEMENTS, tenant(event), placed.log(), event.sequence());
      applyToCache(event);
    } else if (payload instanceof RemovalEvent.Started removal) {
      if (removal.forGood()) {
        put(DirectoryModel.HOLDINGS, removal.tenant(), DirectoryReader.State.REMOVED.name());
      }
    } else if (!reader.hasRemoved(tenant(event))) {
      var state =
          payload instanceof Holding.Held
              ? DirectoryReader.State.HELD
              : DirectoryReader.State.RELEASED;
      put(DirectoryModel.HOLDINGS, tenant(event), state.name());
    }
  }

  @Override
  public void applyToCache(LoggedEvent event) {
    if (tenantCounts != null && event.payload() instanceof Placement.Placed placed) {
      if (event.sequence() == 0) {
        tenantCounts.merge(placed.log(), 1L, Long::sum);
      } else {
        tenantCounts = null;
      }
    }
  }

  @Override
  public void flush() {}

  private static String tenant(LoggedEvent event) {
    return event.stream().parts().get(0);
  }

  /** The first value is the row's key. */
  private void put(String table, @Nullable Object... row) {
    sql.execute("delete from " + version.name(table) + " where name = ?", row[0]);
    sql.execute(
        "insert into " + version.name(table) + " values (?" + ", ?".repeat(row.length - 1) + ")",
        row);
  }
}
