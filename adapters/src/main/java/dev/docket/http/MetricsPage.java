package dev.docket.http;

import dev.docket.error.ErrorCode;

/** Where {@code GET /metrics} gets its text. An application publishes its meters in its own way. */
public interface MetricsPage {
  MetricsPage NONE =
      () -> {
        throw ErrorCode.NOT_FOUND.refusal("Docket's meters are on the application's registry.");
      };

  /** In Prometheus's text format, version 0.0.4. */
  String text();
}
