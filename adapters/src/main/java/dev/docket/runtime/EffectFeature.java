package dev.docket.runtime;

import dev.docket.action.RecordExplanation;
import dev.docket.api.Router;
import dev.docket.delivery.Dispatcher;
import dev.docket.delivery.Switchboard;
import dev.docket.delivery.Targets;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectHistory;
import dev.docket.effect.EffectState;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.EffectWriter;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.effect.RetryEffect;
import dev.docket.effects.ActionAdapter;
import dev.docket.effects.EmailAdapter;
import dev.docket.effects.ObjectAdapter;
import dev.docket.effects.RealtimeAdapter;
import dev.docket.effects.WebhookAdapter;
import dev.docket.effects.WorkflowAdapter;
import dev.docket.format.Format;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.outbox.Mandates;
import dev.docket.outbox.OutboxReader;
import dev.docket.port.EffectAdapter;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.records.Views;
import dev.docket.subscription.Broadcasts;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires up effects: their adapters, the dispatcher, and what operators can ask. */
final class EffectFeature implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EffectFeature.class);

  private final Store store;
  private final boolean storeIsShared;
  private final Dispatcher dispatcher;
  private final Switchboard switchboard;
  private final Broadcasts broadcasts;

  EffectFeature(
      DocketSettings settings,
      Engine engine,
      Router router,
      Switchboard switchboard,
      ActionFeature actions) {
    this.store = engine.store();
    this.storeIsShared = engine.vendor().isShared();
    this.switchboard = switchboard;
    var writer =
        new EffectWriter(
            engine.writer(),
            Views.of(engine.live()),
            actions.writer(),
            actions.recorder(),
            settings.clock());
    var mandates = new Mandates(store);
    dispatcher = new Dispatcher(store, writer, mandates, switchboard, settings.clock());
    actions.afterPlanning(dispatcher::wake);
    broadcasts = new Broadcasts(store, mandates);
    router.on(ReadBroadcasts.class, broadcasts::read);
    router.on(
        ListEffects.class, query -> store.read(snapshot -> new OutboxReader(snapshot).list(query)));
    router.on(ExplainEffect.class, this::explain);
    router.onAsync(
        RetryEffect.class,
        command -> writer.retry(command).thenApply(state -> changed(command.effectId(), state)));
    router.onAsync(
        CancelEffect.class,
        command -> writer.cancel(command).thenApply(state -> changed(command.effectId(), state)));
  }

  static Switchboard switchboard(DocketSettings settings, Router router) {
    return new Switchboard(
        List.of(
            new WebhookAdapter(Clock.systemUTC()),
            new ActionAdapter(),
            new EmailAdapter(),
            new ObjectAdapter(Clock.systemUTC()),
            new WorkflowAdapter(
                router.trusted(),
                tenant -> Actor.of(Roles.SYSTEM, tenant, Roles.SYSTEM, Roles.OPERATOR)),
            new RealtimeAdapter()),
        settings.adapters(EffectAdapter.class),
        Targets.merge(settings.adapters(Targets.class)));
  }

  void start() {
    store.read(Snapshot::program).blueprint().actions().values().stream()
        .flatMap(action -> action.effects().stream())
        .flatMap(
            effect ->
                switchboard
                    .obstacle(effect)
                    .map(
                        reason ->
                            "Requests that plan " + effect.token() + " will be refused: " + reason)
                    .stream())
        .distinct()
        .forEach(LOG::warn);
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

  Broadcasts broadcasts() {
    return broadcasts;
  }

  private RecordExplanation.Effect explain(ExplainEffect query) {
    query.actor().require(Roles.OPERATOR, Roles.AUDITOR);
    return store.read(
        snapshot ->
            EffectHistory.read(
                snapshot.log(), Format.CODEC, query.actor().tenant(), query.effectId()));
  }

  private EffectSummary changed(String effectId, EffectState state) {
    dispatcher.wake();
    return EffectSummary.of(effectId, state);
  }

  @Override
  public void close() {
    broadcasts.close();
    dispatcher.close();
  }
}
