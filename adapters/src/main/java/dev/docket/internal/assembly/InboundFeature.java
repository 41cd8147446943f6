package dev.docket.internal.assembly;

import dev.docket.delivery.Targets;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.delivery.MessageReceiver;
import dev.docket.internal.delivery.WebhookVerifierRegistry;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.support.Router;
import dev.docket.port.WebhookVerifier;
import dev.docket.runtime.DocketSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires up inbound webhooks. */
record InboundFeature(WebhookVerifierRegistry verifiers, ReadStore store) {
  private static final Logger LOG = LoggerFactory.getLogger(InboundFeature.class);

  static InboundFeature install(
      DocketSettings settings, Engine engine, Router router, TenantRouter tenants) {
    var verifiers =
        new WebhookVerifierRegistry(
            settings.adapters(WebhookVerifier.class),
            Targets.merge(settings.adapters(Targets.class)));
    var receiver =
        new MessageReceiver(
            engine.store(),
            verifiers,
            tenants::submitTrusted,
            (tenant, key) -> tenants.call(tenant, log -> hasReceipt(log, key)),
            settings.clock());
    router.onAsync(ReceiveMessage.class, receiver::receive);
    return new InboundFeature(verifiers, engine.store());
  }

  private static boolean hasReceipt(LogAssembly log, ReceiptKey key) {
    return log.engine().store().read(snapshot -> ReceiptIndex.in(snapshot).find(key)).isPresent();
  }

  void warnOfObstacles() {
    for (InboundRoute route : store.read(ReadSnapshot::program).blueprint().inbound().values()) {
      verifiers
          .obstacle(route)
          .ifPresent(
              reason -> LOG.warn("Messages to {} will be refused: {}", route.path(), reason));
    }
  }
}
