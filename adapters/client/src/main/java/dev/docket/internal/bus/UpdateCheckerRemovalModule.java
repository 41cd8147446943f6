package dev.docket.internal.bus;

import org.axonframework.config.Configurer;
import org.axonframework.config.ConfigurerModule;
import org.axonframework.updates.UpdateChecker;

/**
 * Undoes the auto-located module that gives a hand-built Axon configuration an update checker. That
 * module runs last of all, so its component is replaced afterwards, before anything asks for it.
 */
public final class UpdateCheckerRemovalModule implements ConfigurerModule {
  @Override
  public void configureModule(Configurer configurer) {
    configurer.onInitialize(
        configuration -> configurer.registerComponent(UpdateChecker.class, unused -> null));
  }

  @Override
  public int order() {
    return Integer.MIN_VALUE;
  }
}
