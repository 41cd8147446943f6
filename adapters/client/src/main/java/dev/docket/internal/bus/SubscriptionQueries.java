package dev.docket.internal.bus;

import dev.docket.api.Docket;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.query.QueryRecord;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.axonframework.queryhandling.QueryBus;
import org.axonframework.queryhandling.SubscriptionQueryMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves {@link RunQuery} as a subscription query. Axon tells a handler neither that a subscriber
 * has left, nor of one that never asks for the initial result, so a timer looks for both. Updates
 * are emitted on its thread, in order and outside any unit of work.
 */
final class SubscriptionQueries implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SubscriptionQueries.class);
  private static final long SWEEP_MS = 250;
  private static final long DRAIN_SECONDS = 10;

  private final Docket docket;
  private final QueryBus bus;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("docket-subscriptions"));

  /** The identifiers of the messages that have been handled, or sent for. */
  private final Set<String> served = ConcurrentHashMap.newKeySet();

  // Only the timer's thread uses these.
  private final Map<String, WatchQuery.Subscription> started = new HashMap<>();
  private Set<String> activeAtLastSweep = Set.of();

  @SuppressWarnings("FutureReturnValueIgnored") // It reports its failures, and ends with the timer.
  SubscriptionQueries(Docket docket, QueryBus bus) {
    this.docket = docket;
    this.bus = bus;
    timer.scheduleWithFixedDelay(this::sweepOrLog, SWEEP_MS, SWEEP_MS, TimeUnit.MILLISECONDS);
  }

  /**
   * Gives the initial result, and starts the updates that follow it. If the message has been here
   * before, the answer is an update as well, since updates go on from it.
   */
  QueryRecord handle(String id, RunQuery query) {
    boolean repeated = !served.add(id);
    try {
      WatchQuery.Opened opened = docket.call(new WatchQuery(query.actor(), query.request()));
      timer.execute(() -> start(id, opened, repeated));
      return opened.answer();
    } catch (RefusedException refused) {
      timer.execute(() -> fail(id, refused));
      throw refused;
    }
  }

  private void start(String id, WatchQuery.Opened opened, boolean emitFirst) {
    stop(id);
    served.add(id); // A sweep may have come since it was handled.
    started.put(id, opened.subscription());
    if (emitFirst) {
      emit(id, opened.answer());
    }
    try {
      opened
          .subscription()
          .start(
              new WatchQuery.Listener() {
                @Override
                public CompletableFuture<?> onAnswer(QueryRecord answer) {
                  return CompletableFuture.runAsync(() -> emit(id, answer), timer);
                }

                @Override
                public void onEnd(Problem problem) {
                  timer.execute(() -> fail(id, new RefusedException(problem)));
                }
              });
    } catch (RefusedException refused) {
      fail(id, refused);
    }
  }

  private void emit(String id, QueryRecord answer) {
    bus.queryUpdateEmitter().emit(message -> message.getIdentifier().equals(id), answer);
  }

  private void fail(String id, Throwable cause) {
    stop(id);
    bus.queryUpdateEmitter()
        .completeExceptionally(
            message -> message.getIdentifier().equals(id),
            cause instanceof RefusedException refused
                ? BusRefusals.ofQuery(refused.problem())
                : cause);
  }

  private void stop(String id) {
    WatchQuery.Subscription subscription = started.remove(id);
    if (subscription != null) {
      subscription.close();
    }
  }

  /** A scheduled executor silently cancels a task that throws. */
  private void sweepOrLog() {
    try {
      sweep();
    } catch (RuntimeException | Error failure) {
      LOG.error("Subscription queries were not looked over", failure);
    }
  }

  private void sweep() {
    Set<String> known = Set.copyOf(served);
    Map<String, SubscriptionQueryMessage<?, ?, ?>> active =
        bus.queryUpdateEmitter().activeSubscriptions().stream()
            .filter(message -> message.getQueryName().equals(RunQuery.class.getName()))
            .collect(Collectors.toMap(message -> message.getIdentifier(), message -> message));
    for (String id : known) {
      if (!active.containsKey(id)) {
        stop(id);
        served.remove(id);
      }
    }
    active.forEach(
        (id, message) -> {
          if (activeAtLastSweep.contains(id) && served.add(id)) {
            askForInitialResult(message);
          }
        });
    activeAtLastSweep = Set.copyOf(active.keySet());
  }

  /** By way of the bus, so that the application's interceptors apply. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback handles both outcomes.
  private void askForInitialResult(SubscriptionQueryMessage<?, ?, ?> message) {
    CompletableFuture.supplyAsync(() -> bus.query(message))
        .thenCompose(response -> response)
        .whenCompleteAsync(
            (response, failure) -> {
              if (failure != null || response.isExceptional()) {
                fail(
                    message.getIdentifier(),
                    failure == null ? response.exceptionResult() : unwrap(failure));
              }
            },
            timer);
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  @Override
  public void close() {
    timer.shutdown();
    try {
      timer.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    var stopping = ErrorCode.STORE_UNAVAILABLE.refusal("This node is stopping. Subscribe again.");
    served.forEach(id -> fail(id, stopping));
  }
}
