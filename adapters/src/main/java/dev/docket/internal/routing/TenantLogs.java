package dev.docket.internal.routing;

import dev.docket.internal.delivery.subscription.DomainEventFeed;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.internal.store.file.FileService;
import java.util.function.Function;

/** Gives a route the parts of a tenant's log that no request reaches. */
public interface TenantLogs extends LogNames {

  /** Runs work on the tenant's log. If the tenant moves meanwhile, it runs again on the next. */
  <T> T call(String tenant, Function<? super Log, T> work);

  /** The log that holds the tenant now, for a stream that ends when it no longer does. */
  Log holding(String tenant);

  /** One log. */
  interface Log {
    QueryService queries();

    FileService files();

    RealtimeBroadcaster broadcaster();

    DomainEventFeed domainEvents();
  }
}
