package dev.docket.internal.admission.service;

import dev.docket.error.ErrorCode;
import java.util.HashMap;
import java.util.Map;

/** Counts each tenant's use of a resource, and refuses with {@code OVERLOADED} at a limit. */
final class TenantQuota {
  private final int limit;
  private final String what;
  private final Map<String, Integer> held = new HashMap<>();

  TenantQuota(int limit, String what) {
    this.limit = limit;
    this.what = what;
  }

  synchronized void requireRoom(String tenant) {
    if (held.getOrDefault(tenant, 0) >= limit) {
      throw ErrorCode.OVERLOADED.refusal("The tenant has " + limit + " " + what + " already.");
    }
  }

  synchronized void acquire(String tenant) {
    requireRoom(tenant);
    add(tenant);
  }

  /**
   * Counts one more use without checking the limit, for a caller that has passed {@link
   * #requireRoom}.
   */
  synchronized void add(String tenant) {
    held.merge(tenant, 1, Integer::sum);
  }

  synchronized void release(String tenant) {
    held.computeIfPresent(tenant, (key, count) -> count == 1 ? null : count - 1);
  }
}
