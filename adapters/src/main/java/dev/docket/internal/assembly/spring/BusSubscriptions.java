package dev.docket.internal.assembly.spring;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.AdminCommand;
import dev.docket.api.Command;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.RefusedException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.delivery.subscription.LineageMetadata;
import dev.docket.query.RunQuery;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.common.Registration;
import org.axonframework.messaging.Message;
import org.axonframework.queryhandling.QueryBus;
import org.axonframework.queryhandling.SubscriptionQueryMessage;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.ResolvableType;

/**
 * Handles Docket's public commands and queries on the application's buses, if it has any. A handler
 * holds no lock and waits for its own answer alone, so callers on many threads share a commit.
 */
public final class BusSubscriptions implements SmartInitializingSingleton, DisposableBean {
  private final DocketAssembly docket;
  private final ObjectProvider<CommandBus> commands;
  private final ObjectProvider<QueryBus> queries;
  private final List<Registration> registrations = new ArrayList<>();
  private final boolean takesAdminCommands;
  private volatile @Nullable SubscriptionQueries subscriptionQueries;

  public BusSubscriptions(
      DocketAssembly docket,
      ObjectProvider<CommandBus> commands,
      ObjectProvider<QueryBus> queries,
      boolean takesAdminCommands) {
    this.docket = docket;
    this.commands = commands;
    this.queries = queries;
    this.takesAdminCommands = takesAdminCommands;
  }

  @Override
  public void afterSingletonsInstantiated() {
    queries.ifAvailable(bus -> subscriptionQueries = new SubscriptionQueries(docket, bus));
    for (Class<?> type : docket.requestTypes()) {
      if (AdminCommand.class.isAssignableFrom(type) && !takesAdminCommands) {
        continue;
      }
      if (Command.class.isAssignableFrom(type)) {
        commands.ifAvailable(bus -> registrations.add(bus.subscribe(type.getName(), this::handle)));
      } else if (Query.class.isAssignableFrom(type)) {
        queries.ifAvailable(
            bus ->
                registrations.add(bus.subscribe(type.getName(), answerType(type), this::handle)));
      }
    }
  }

  private Object handle(Message<?> message) {
    try {
      return answer(message);
    } catch (RefusedException refused) {
      throw message.getPayload() instanceof Command
          ? BusRefusals.ofCommand(refused.problem())
          : BusRefusals.ofQuery(refused.problem());
    }
  }

  private Object answer(Message<?> message) {
    if (message instanceof SubscriptionQueryMessage
        && message.getPayload() instanceof RunQuery query) {
      return requireNonNull(subscriptionQueries).handle(message.getIdentifier(), query);
    }
    if (message.getPayload() instanceof ExecuteActions execute) {
      ActionRequest sent = execute.request();
      var lineage = sent.lineage().orElse(LineageMetadata.read(message.getMetaData()));
      return docket.call(new ExecuteActions(execute.actor(), sent.withLineage(lineage)));
    }
    return docket.call((Request<?>) message.getPayload());
  }

  private static Type answerType(Class<?> request) {
    ResolvableType answer = ResolvableType.forClass(request).as(Request.class).getGeneric();
    return answer.hasGenerics()
        ? ResolvableType.forClassWithGenerics(
                answer.toClass(), answer.resolveGenerics(Object.class))
            .getType()
        : answer.toClass();
  }

  @Override
  public void destroy() {
    registrations.forEach(Registration::cancel);
    Optional.ofNullable(subscriptionQueries).ifPresent(SubscriptionQueries::close);
  }
}
