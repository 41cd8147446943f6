package dev.docket.internal.projection.tenancy;

import dev.docket.internal.tenancy.TenantNotHeld;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a tenant that the log does not hold. It remembers those that it has let pass, so it is
 * valid for one epoch only: every release of a tenant begins another. Thread-safe.
 */
public final class TenantFence {

  private final Set<String> held = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Boolean holdsEveryTenant;

  public void requireHeld(DirectoryReader directory, String tenant) {
    if (holdsEveryTenant == null) {
      holdsEveryTenant = directory.holdsEveryTenant();
    }
    if (holdsEveryTenant || held.contains(tenant)) {
      return;
    }
    if (!directory.holds(tenant)) {
      throw TenantNotHeld.refusal();
    }
    held.add(tenant);
  }
}
