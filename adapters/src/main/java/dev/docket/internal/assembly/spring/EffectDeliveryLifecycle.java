package dev.docket.internal.assembly.spring;

import dev.docket.runtime.DocketRuntime;
import org.springframework.context.SmartLifecycle;

/**
 * Starts delivering effects once the application is up, so that its own adapters are ready for
 * them.
 */
public final class EffectDeliveryLifecycle implements SmartLifecycle {
  private final DocketRuntime docket;
  private volatile boolean running;

  public EffectDeliveryLifecycle(DocketRuntime docket) {
    this.docket = docket;
  }

  @Override
  public void start() {
    docket.startDelivery();
    running = true;
  }

  @Override
  public void stop() {
    docket.stopDelivery();
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
