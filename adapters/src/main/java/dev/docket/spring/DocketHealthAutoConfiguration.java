package dev.docket.spring;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.Health;
import dev.docket.runtime.DocketRuntime;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds {@code docket} to Actuator's health. Boot 3 and 4 keep its types in different packages. */
@AutoConfiguration(after = DocketAutoConfiguration.class)
@ConditionalOnBean(DocketRuntime.class)
@ConditionalOnBooleanProperty(name = "management.health.docket.enabled", matchIfMissing = true)
public class DocketHealthAutoConfiguration {

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static class Boot4 {
    @Bean
    HealthIndicator docketHealthIndicator(DocketRuntime docket) {
      return () -> {
        Health health = DocketAssembly.of(docket).health();
        return org.springframework.boot.health.contributor.Health.status(status(health))
            .withDetails(details(health))
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  static class Boot3 {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator docketHealthContributor(
        DocketRuntime docket) {
      return () -> {
        Health health = DocketAssembly.of(docket).health();
        return org.springframework.boot.actuate.health.Health.status(status(health))
            .withDetails(details(health))
            .build();
      };
    }
  }

  private static String status(Health health) {
    return health.ok() ? "UP" : "DOWN";
  }

  private static Map<String, Object> details(Health health) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("store", health.store());
    details.put("writer", health.writer());
    if (health.logs() != null) {
      Map<String, Object> logs = new LinkedHashMap<>();
      health.logs().forEach((name, own) -> logs.put(name, details(own)));
      details.put("logs", logs);
    }
    return details;
  }
}
