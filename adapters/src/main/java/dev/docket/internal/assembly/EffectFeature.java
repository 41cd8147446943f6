package dev.docket.internal.assembly;

import dev.docket.action.RecordExplanation;
import dev.docket.delivery.Targets;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.effect.RetryEffect;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.delivery.EffectAdapterRegistry;
import dev.docket.internal.delivery.OutboxDispatcher;
import dev.docket.internal.delivery.adapter.ActionAdapter;
import dev.docket.internal.delivery.adapter.EmailAdapter;
import dev.docket.internal.delivery.adapter.KafkaAdapter;
import dev.docket.internal.delivery.adapter.ObjectAdapter;
import dev.docket.internal.delivery.adapter.PdfAdapter;
import dev.docket.internal.delivery.adapter.RealtimeAdapter;
import dev.docket.internal.delivery.adapter.WebhookAdapter;
import dev.docket.internal.delivery.adapter.WorkflowAdapter;
import dev.docket.internal.delivery.subscription.DomainEventFeed;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.outbox.EffectEnvelopeCache;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.store.file.FileService;
import dev.docket.internal.support.Router;
import dev.docket.internal.transport.Tracing;
import dev.docket.port.EffectAdapter;
import dev.docket.runtime.DocketSettings;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires up effects: their adapters, the dispatcher, and what operators can ask. */
final class EffectFeature implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EffectFeature.class);

  private final ReadStore store;
  private final boolean storeIsShared;
  private final EffectService service;
  private final OutboxDispatcher dispatcher;
  private final EffectAdapterRegistry adapterRegistry;
  private final RealtimeBroadcaster broadcaster;

  EffectFeature(
      DocketSettings settings,
      Engine engine,
      Router router,
      EffectAdapterRegistry adapterRegistry,
      ActionFeature actions,
      FileService files,
      Tracing tracing,
      Supplier<WriterRole> role) {
    this.store = engine.store();
    this.storeIsShared = engine.vendor().isShared();
    this.adapterRegistry = adapterRegistry;
    service =
        new EffectService(
            engine.writer(),
            engine.aggregates(),
            actions.effectPrograms(),
            actions.executor(),
            settings.clock());
    var envelopes =
        new EffectEnvelopeCache(
            store, LogShare.in(settings).cacheBytes(EffectEnvelopeCache.CACHE_BYTES));
    dispatcher =
        new OutboxDispatcher(
            store,
            service,
            envelopes,
            adapterRegistry,
            files::forEffect,
            settings.clock(),
            tracing,
            role);
    actions.afterPlanning(dispatcher::wake);
    broadcaster = new RealtimeBroadcaster(store, envelopes);
    router.on(ReadBroadcasts.class, broadcaster::read);
    router.on(ReadDomainEvents.class, new DomainEventFeed(store)::read);
    router.on(
        ListEffects.class, query -> store.read(snapshot -> new OutboxReader(snapshot).list(query)));
    router.on(ExplainEffect.class, this::explain);
    router.onAsync(RetryEffect.class, command -> service.retry(command).thenApply(this::changed));
    router.onAsync(CancelEffect.class, command -> service.cancel(command).thenApply(this::changed));
  }

  static EffectAdapterRegistry adapterRegistry(DocketSettings settings, Router router) {
    return new EffectAdapterRegistry(
        List.of(
            new WebhookAdapter(Clock.systemUTC()),
            new KafkaAdapter(),
            new ActionAdapter(),
            new EmailAdapter(),
            new PdfAdapter(),
            new ObjectAdapter(Clock.systemUTC()),
            new WorkflowAdapter(
                router.trusted(),
                tenant -> Actor.of(Roles.SYSTEM, tenant, Roles.SYSTEM, Roles.OPERATOR)),
            new RealtimeAdapter()),
        settings.adapters(EffectAdapter.class),
        Targets.merge(settings.adapters(Targets.class)));
  }

  void warnOfObstacles() {
    store.read(ReadSnapshot::program).blueprint().actions().values().stream()
        .flatMap(action -> action.effects().stream())
        .flatMap(
            effect ->
                adapterRegistry
                    .obstacle(effect)
                    .map(
                        reason ->
                            "Requests that plan " + effect.token() + " will be refused: " + reason)
                    .stream())
        .distinct()
        .forEach(LOG::warn);
  }

  void start() {
    if (!storeIsShared) {
      dispatcher.reclaimLeases();
    }
    dispatcher.start();
  }

  Optional<Instant> deliverDue() {
    return dispatcher.deliverDue();
  }

  void stop() {
    dispatcher.stop();
  }

  OutboxDispatcher dispatcher() {
    return dispatcher;
  }

  EffectService service() {
    return service;
  }

  RealtimeBroadcaster broadcaster() {
    return broadcaster;
  }

  private RecordExplanation.Effect explain(ExplainEffect query) {
    query.actor().require(Roles.OPERATOR, Roles.AUDITOR);
    return store.read(
        snapshot -> EffectHistory.read(snapshot.log(), query.actor().tenant(), query.effectId()));
  }

  private EffectSummary changed(EffectSummary effect) {
    dispatcher.wake();
    return effect;
  }

  @Override
  public void close() {
    broadcaster.close();
    dispatcher.close();
    adapterRegistry.close();
  }
}
