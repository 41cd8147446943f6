package dev.docket.internal.bus;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.AdminCommand;
import dev.docket.api.Command;
import dev.docket.api.Docket;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.bulk.JobStart;
import dev.docket.error.RefusedException;
import dev.docket.query.RunQuery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.common.Registration;
import org.axonframework.messaging.Message;
import org.axonframework.queryhandling.QueryBus;
import org.axonframework.queryhandling.SubscriptionQueryMessage;
import org.jspecify.annotations.Nullable;

/**
 * Handles Docket's public commands and queries on the application's buses. A handler holds no lock
 * and waits for its own answer alone, so callers on many threads share a commit.
 */
public final class BusSubscriptions implements AutoCloseable {
  private final Docket docket;
  private final BiFunction<Request<?>, String, Object> handler;
  private final List<Class<?>> types = new ArrayList<>();
  private final List<Registration> registrations = new ArrayList<>();
  private volatile @Nullable SubscriptionQueries subscriptionQueries;

  /** The handler answers a request, and is also given its message's identifier. */
  public BusSubscriptions(
      Docket docket,
      BiFunction<Request<?>, String, Object> handler,
      Collection<? extends Class<?>> requestTypes,
      boolean takesAdminCommands) {
    this.docket = docket;
    this.handler = handler;
    types.addAll(requestTypes);
    types.removeIf(type -> AdminCommand.class.isAssignableFrom(type) && !takesAdminCommands);
  }

  public void subscribe(CommandBus bus) {
    for (Class<?> type : types) {
      if (Command.class.isAssignableFrom(type)) {
        registrations.add(bus.subscribe(type.getName(), this::handle));
      }
    }
  }

  public void subscribe(QueryBus bus) {
    subscriptionQueries = new SubscriptionQueries(docket, bus);
    for (Class<?> type : types) {
      if (Query.class.isAssignableFrom(type)) {
        registrations.add(bus.subscribe(type.getName(), AnswerTypes.of(type), this::handle));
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
    Request<?> request = (Request<?>) message.getPayload();
    if (message instanceof SubscriptionQueryMessage && request instanceof RunQuery query) {
      return requireNonNull(subscriptionQueries).handle(message.getIdentifier(), query);
    }
    if (request instanceof ExecuteActions execute) {
      ActionRequest sent = execute.request();
      var lineage = sent.lineage().orElse(LineageMetadata.read(message.getMetaData()));
      request = new ExecuteActions(execute.actor(), sent.withLineage(lineage));
    } else if (request instanceof JobStart start && start.traceparent() == null) {
      request = start.withTraceparent(LineageMetadata.read(message.getMetaData()).traceparent());
    }
    return handler.apply(request, message.getIdentifier());
  }

  @Override
  public void close() {
    registrations.forEach(Registration::cancel);
    Optional.ofNullable(subscriptionQueries).ifPresent(SubscriptionQueries::close);
  }
}
