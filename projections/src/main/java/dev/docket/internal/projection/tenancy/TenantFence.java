package dev.docket.internal.projection.tenancy;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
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
      throw directory.hasRemoved(tenant) ? removed() : TenantNotHeld.refusal();
    }
    held.add(tenant);
  }

  private static RefusedException removed() {
    return new RefusedException(
        ErrorCode.ACCESS_DENIED
            .problem("The tenant has been removed.")
            .withDetail("reason", "tenantRemoved"));
  }
}
