package dev.docket.internal.bus.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;

/**
 * Leaves out the auto-configuration of Axon's update checker, which reports usage to its vendor.
 * Axon's own switch is not enough: the checker writes a machine id as soon as it is created.
 */
public final class UpdateCheckerFilter implements AutoConfigurationImportFilter {
  private static final String UPDATE_CHECKER =
      "org.axonframework.springboot.autoconfig.UpdateCheckerAutoConfiguration";

  @Override
  public boolean[] match(@Nullable String[] configurations, AutoConfigurationMetadata metadata) {
    boolean[] kept = new boolean[configurations.length];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = !UPDATE_CHECKER.equals(configurations[i]);
    }
    return kept;
  }
}
