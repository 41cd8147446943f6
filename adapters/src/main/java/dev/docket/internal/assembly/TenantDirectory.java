package dev.docket.internal.assembly;

import java.util.HashMap;
import java.util.Map;

/** Says which log holds each tenant. */
public final class TenantDirectory {

  private final Logs logs;
  private final Map<String, String> placements = new HashMap<>();

  TenantDirectory(Logs logs) {
    this.logs = logs;
  }

  /** The name of the tenant's log. A new tenant is placed. */
  public synchronized String logOf(String tenant) {
    return place(tenant, logs.names().get(placements.size() % logs.names().size()));
  }

  /** Places a tenant on a log unless it has one already. Returns the name of its log. */
  public synchronized String place(String tenant, String log) {
    return placements.computeIfAbsent(tenant, unplaced -> log);
  }
}
