package dev.docket.internal.delivery.subscription;

import static java.util.Objects.requireNonNullElse;

import dev.docket.effect.ReadBroadcasts;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.adapter.RealtimeAdapter;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.outbox.EffectEnvelopeCache;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import dev.docket.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads the events that {@code realtime@1} has published, and notifies listeners when their tenant
 * has more. It polls the log, so it sees every node's deliveries. With no listeners it does not
 * poll.
 */
public final class RealtimeBroadcaster implements AutoCloseable {
  private static final int MAX_LISTENERS = 2_000;
  private static final int MAX_LISTENERS_PER_ACTOR = 32;

  private static final int PAGE_SIZE = 50;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private final ReadStore store;
  private final EffectEnvelopeCache envelopes;
  private final Map<Runnable, Actor> listeners = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("docket-broadcasts"));
  private @Nullable Future<?> polling;
  private volatile LogTail.State seen;

  /** A log begins another epoch when it releases a tenant, whose listeners must learn of that. */
  private long epochSeen;

  /** A page's deliveries by their log positions, and where the page ends. */
  private record Found(Map<LogMark, OutboxReader.Item> items, LogMark end) {}

  public RealtimeBroadcaster(ReadStore store, EffectEnvelopeCache envelopes) {
    this.store = store;
    this.envelopes = envelopes;
    seen = store.tail().state();
  }

  public ReadBroadcasts.Page read(ReadBroadcasts query) {
    Long after = query.after();
    if (after == null) {
      LogMark head = store.read(ReadSnapshot::head);
      return new ReadBroadcasts.Page(List.of(), head.position(), head.link(), false);
    }
    Found found = store.read(snapshot -> find(snapshot.of(query.actor().tenant()), query, after));
    List<ReadBroadcasts.Broadcast> visible = new ArrayList<>();
    for (var delivered : found.items().entrySet()) {
      OutboxReader.Item item = delivered.getValue();
      EffectEvent.Planned plan = item.state().plan();
      String channel = requireNonNullElse(plan.target(), plan.name());
      EffectEnvelope effect =
          query.channel() == null || query.channel().equals(channel) ? envelopes.of(item) : null;
      if (effect != null && RealtimeAdapter.isVisibleTo(query.actor(), effect)) {
        visible.add(
            new ReadBroadcasts.Broadcast(
                item.position(),
                delivered.getKey().link(),
                item.effectId(),
                plan.name(),
                channel,
                effect.plannedAt(),
                Values.of(
                    effect.planned().payload().deepCopy().without(RealtimeAdapter.AUDIENCE))));
      }
    }
    return new ReadBroadcasts.Page(
        visible, found.end().position(), found.end().link(), found.items().size() == PAGE_SIZE);
  }

  private static Found find(ReadSnapshot snapshot, ReadBroadcasts query, long after) {
    if (!snapshot.holds(after, query.link())) {
      throw ErrorCode.NOT_FOUND.refusal(
          "The log does not hold this position. It may have lost events in a failover or a restore."
              + " Load the present state, and read on from the present.");
    }
    Map<LogMark, OutboxReader.Item> items = new LinkedHashMap<>();
    LogMark last = snapshot.head();
    for (OutboxReader.Item item :
        new OutboxReader(snapshot)
            .delivered(RealtimeAdapter.NAME, query.actor().tenant(), after, PAGE_SIZE)) {
      last = snapshot.log().markAt(item.position()).orElseThrow();
      items.put(last, item);
    }
    return new Found(items, items.size() == PAGE_SIZE ? last : snapshot.head());
  }

  /**
   * Runs the listener, which must not block, when there may be more to read. Returns the action
   * that removes it. Refuses with {@code OVERLOADED} past the limits.
   */
  public synchronized Runnable addListener(Actor actor, Runnable listener) {
    long own =
        listeners.values().stream()
            .filter(other -> other.tenant().equals(actor.tenant()) && other.id().equals(actor.id()))
            .count();
    if (timer.isShutdown() || listeners.size() >= MAX_LISTENERS || own >= MAX_LISTENERS_PER_ACTOR) {
      throw ErrorCode.OVERLOADED.refusal(
          "A node serves %s streams, and %s for one actor."
              .formatted(MAX_LISTENERS, MAX_LISTENERS_PER_ACTOR));
    }
    listeners.put(listener, actor);
    if (polling == null) {
      seen = store.tail().state();
      polling =
          timer.scheduleWithFixedDelay(
              Faults.reporting("Broadcasts wait for the store", this::poll),
              0,
              POLL_INTERVAL.toMillis(),
              TimeUnit.MILLISECONDS);
    }
    return () -> removeListener(listener);
  }

  private synchronized void removeListener(Runnable listener) {
    listeners.remove(listener);
    if (listeners.isEmpty() && polling != null) {
      polling.cancel(false);
      polling = null;
    }
  }

  private void poll() {
    LogTail.State after = seen;
    LogTail.State head = store.tail().state();
    if (head.equals(after)) {
      return;
    }
    Set<String> tenants =
        store.read(
            snapshot ->
                new OutboxReader(snapshot)
                    .tenantsWithDeliveries(RealtimeAdapter.NAME, after.position()));
    seen = head;
    long epoch = store.read(snapshot -> snapshot.catalog().epoch());
    boolean anyMayHaveChanged = head.timeline() != after.timeline() || epoch != epochSeen;
    epochSeen = epoch;
    listeners.forEach(
        (listener, actor) -> {
          if (anyMayHaveChanged || tenants.contains(actor.tenant())) {
            listener.run();
          }
        });
  }

  @Override
  public void close() {
    Threads.drain(timer);
  }
}
