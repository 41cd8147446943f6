package dev.docket.internal.tenancy;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.support.Faults;

/**
 * A log's refusal of a tenant that it does not hold. Nothing was written, so the request can be
 * sent to another log. It is an ordinary problem, so that it can pass between nodes.
 */
public final class TenantNotHeld {

  private static final String REASON = "tenantNotHeld";

  private static final Problem UNAVAILABLE =
      ErrorCode.STORE_UNAVAILABLE.problem(
          "The tenant is moving between logs. Send the request again with the same idempotency key.");

  private TenantNotHeld() {}

  public static RefusedException refusal() {
    return new RefusedException(UNAVAILABLE.withDetail("reason", REASON));
  }

  public static boolean is(Throwable failure) {
    return Faults.unwrap(failure) instanceof RefusedException refused
        && refused.problem().is(ErrorCode.STORE_UNAVAILABLE)
        && REASON.equals(refused.problem().details().get("reason"));
  }

  /** For a failure after which the router must not repeat the request, as after its commit. */
  public static RefusedException unrepeatable(Throwable failure) {
    return new RefusedException(is(failure) ? UNAVAILABLE : Faults.problem(failure));
  }
}
