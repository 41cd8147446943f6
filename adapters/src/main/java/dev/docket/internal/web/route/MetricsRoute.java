package dev.docket.internal.web.route;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * The node's meters. They count every tenant's requests, so a tenant's operator cannot read them.
 */
@RestController
final class MetricsRoute {
  private final MetricsPage page;

  MetricsRoute(MetricsPage page) {
    this.page = page;
  }

  @GetMapping("/metrics")
  ResponseEntity<String> metrics(Actor actor) {
    actor.require(Roles.MONITOR, Roles.ADMIN);
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, "text/plain;version=0.0.4;charset=utf-8")
        .body(page.text());
  }
}
