package dev.docket.internal.delivery.signature;

import dev.docket.port.Target;
import dev.docket.port.WebhookVerifier;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A built-in verifier. It also signs, as its sender would. */
public sealed interface SignatureScheme extends WebhookVerifier
    permits StandardWebhooks, StripeSignature, GitHubSignature {
  static List<SignatureScheme> all() {
    return List.of(new StandardWebhooks(), new StripeSignature(), new GitHubSignature());
  }

  /** The headers that go with the body. The target has no obstacle. */
  Map<String, String> sign(String messageId, byte[] body, Target target, Instant now);
}
