package dev.docket.internal.transport;

import dev.docket.internal.support.TenantLimiter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;

/** Publishes how full each limited resource is, such as request threads or read connections. */
public record CapacityMeters(MeterRegistry registry) {

  /** Makes a limiter, and publishes its usage and its count of refusals. */
  public TenantLimiter limiter(String resource, long capacity, String refusal) {
    var limiter = new TenantLimiter(capacity, refusal);
    Gauge.builder("docket.capacity.usage", limiter, TenantLimiter::usage)
        .description("The share that is in use")
        .tag("resource", resource)
        .register(registry);
    FunctionCounter.builder("docket.capacity.refusals", limiter, TenantLimiter::refusals)
        .description("Claims refused as OVERLOADED")
        .tag("resource", resource)
        .register(registry);
    return limiter;
  }
}
