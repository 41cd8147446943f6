package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.store.Health;
import dev.docket.internal.web.http.Anonymous;
import dev.docket.maintenance.ListNodes;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves load balancers and monitoring systems. */
@RestController
record MonitoringRoutes(HealthCheck check, MetricsPage page, Docket docket) {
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

  @GetMapping("/admin/nodes")
  ListNodes.Answer nodes(Actor actor) {
    return docket.call(new ListNodes(actor));
  }

  /** The meters count every tenant's requests, so a tenant's operator cannot read them. */
  @GetMapping("/metrics")
  ResponseEntity<String> metrics(Actor actor) {
    actor.require(Roles.MONITOR, Roles.ADMIN);
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, "text/plain;version=0.0.4;charset=utf-8")
        .body(page.text());
  }
}
