package dev.docket.internal.web.route;

import dev.docket.internal.store.Health;

/** Supplies the answer of {@code GET /health}. */
public interface HealthCheck {
  Health health();
}
