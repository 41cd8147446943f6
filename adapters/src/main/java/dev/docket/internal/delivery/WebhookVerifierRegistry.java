package dev.docket.internal.delivery;

import static java.util.Objects.requireNonNull;

import dev.docket.delivery.Targets;
import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import dev.docket.inbound.InboundMessage;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.delivery.signature.SignatureScheme;
import dev.docket.internal.support.Faults;
import dev.docket.port.WebhookVerifier;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The installed verifiers, and the settings of the targets that routes name. */
public final class WebhookVerifierRegistry {
  private final Map<String, WebhookVerifier> verifiers = new TreeMap<>();
  private final Targets targets;

  /** An application's verifier takes the place of a built-in one of the same name. */
  public WebhookVerifierRegistry(List<WebhookVerifier> own, Targets targets) {
    this.targets = targets;
    for (WebhookVerifier verifier : own) {
      if (verifiers.put(verifier.name(), verifier) != null) {
        throw new StartupException("Two webhook verifiers are named " + verifier.name() + ".");
      }
    }
    SignatureScheme.all().forEach(scheme -> verifiers.putIfAbsent(scheme.name(), scheme));
  }

  public List<String> names() {
    return List.copyOf(verifiers.keySet());
  }

  /** Why the route can take no message on this node. */
  public Optional<String> obstacle(InboundRoute route) {
    WebhookVerifier verifier = verifiers.get(route.verifier());
    return verifier == null
        ? Optional.of("the verifier " + route.verifier() + " is not installed.")
        : verifier.obstacle(targets.named(route.target()));
  }

  /** A signature is dated by its sender's clock, so Docket's own clock setting does not apply. */
  WebhookVerifier.Verified verify(InboundRoute route, InboundMessage message) {
    Optional<String> obstacle = obstacle(route);
    if (obstacle.isPresent()) {
      Faults.report(
          "The inbound route " + route.token() + " takes no message",
          new StartupException(obstacle.orElseThrow()));
      throw ErrorCode.ADAPTER_UNAVAILABLE.refusal(
          "The route is not configured. The server's log says what it lacks.");
    }
    return requireNonNull(verifiers.get(route.verifier()))
        .verify(message, targets.named(route.target()), Instant.now())
        .orElseThrow(
            () -> ErrorCode.UNAUTHENTICATED.refusal("The signature is missing, wrong or stale."));
  }
}
