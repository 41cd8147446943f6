package dev.docket.internal.web.route;

import dev.docket.error.ErrorCode;

/**
 * Supplies the text of {@code GET /metrics}. Only the standalone server has one, since an embedding
 * application publishes its own registry.
 */
public interface MetricsPage {
  MetricsPage NONE =
      () -> {
        throw ErrorCode.NOT_FOUND.refusal("Docket's meters are on the application's registry.");
      };

  /** In Prometheus's text format, version 0.0.4. */
  String text();
}
