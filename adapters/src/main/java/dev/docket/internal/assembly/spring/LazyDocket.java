package dev.docket.internal.assembly.spring;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.runtime.DocketRuntime;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * The {@link Docket} that beans inject. It finds the runtime at its first use, since the runtime is
 * built from adapter beans, which may inject it too.
 */
public final class LazyDocket implements Docket, BeanNameAware, SmartInitializingSingleton {
  private final SingletonSupplier<DocketRuntime> runtime;
  private String name = "";

  public LazyDocket(ConfigurableListableBeanFactory beans) {
    runtime =
        SingletonSupplier.of(
            () -> {
              var found = beans.resolveNamedBean(DocketRuntime.class);
              // So the beans that inject this one are destroyed while the runtime still answers.
              beans.registerDependentBean(found.getBeanName(), name);
              return found.getBeanInstance();
            });
  }

  @Override
  public void setBeanName(String name) {
    this.name = name;
  }

  @Override
  public void afterSingletonsInstantiated() {
    runtime.obtain();
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return runtime.obtain().submit(request);
  }
}
