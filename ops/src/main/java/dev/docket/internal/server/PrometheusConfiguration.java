package dev.docket.internal.server;

import dev.docket.internal.web.route.MetricsPage;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Configures the server's meter registry, with the JVM's meters. It is only scraped, and pushes
 * nothing.
 */
@Configuration(proxyBeanMethods = false)
final class PrometheusConfiguration {
  @Bean
  PrometheusMeterRegistry registry(JvmGcMetrics collections) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    List.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(meters -> meters.bindTo(registry));
    return registry;
  }

  /** A bean, so that its listeners are removed when the server closes. */
  @Bean
  JvmGcMetrics collections() {
    return new JvmGcMetrics();
  }

  @Bean
  MetricsPage metricsPage(PrometheusMeterRegistry registry) {
    return registry::scrape;
  }
}
