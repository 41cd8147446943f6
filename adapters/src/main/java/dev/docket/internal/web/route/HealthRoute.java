package dev.docket.internal.web.route;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.store.Health;
import dev.docket.internal.web.http.Anonymous;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a load balancer whether this node can take requests. */
@RestController
final class HealthRoute {
  private final HealthCheck check;

  HealthRoute(HealthCheck check) {
    this.check = check;
  }

  @Anonymous
  @GetMapping("/health")
  Health health() {
    Health health = check.health();
    if (!health.ok()) {
      throw new RefusedException(
          ErrorCode.STORE_UNAVAILABLE
              .problem(health.store() ? "The writer cannot commit." : "The store does not answer.")
              .withDetail("health", health));
    }
    return health;
  }
}
