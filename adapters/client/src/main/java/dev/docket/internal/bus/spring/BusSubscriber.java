package dev.docket.internal.bus.spring;

import dev.docket.internal.bus.BusSubscriptions;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.queryhandling.QueryBus;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Subscribes on whichever buses the application has, once all of its beans exist. */
public record BusSubscriber(
    BusSubscriptions subscriptions,
    ObjectProvider<CommandBus> commands,
    ObjectProvider<QueryBus> queries)
    implements SmartInitializingSingleton, DisposableBean {
  @Override
  public void afterSingletonsInstantiated() {
    commands.ifAvailable(subscriptions::subscribe);
    queries.ifAvailable(subscriptions::subscribe);
  }

  @Override
  public void destroy() {
    subscriptions.close();
  }
}
