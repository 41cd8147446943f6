package dev.docket.internal.tenancy;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;

/** The tenant for which the current thread reads. A log refuses the reads unless it holds it. */
public final class TenantScope {

  private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

  private TenantScope() {}

  public static <T> T during(String tenant, Supplier<T> work) {
    String outer = CURRENT.get();
    CURRENT.set(tenant);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** Runs work that reads for no tenant, even on a tenant's request. */
  public static <T> T outside(Supplier<T> work) {
    return during("", work);
  }

  /** Empty outside any scope. */
  public static String current() {
    return requireNonNullElse(CURRENT.get(), "");
  }
}
