package dev.docket.port;

import dev.docket.inbound.InboundMessage;
import java.time.Instant;
import java.util.Optional;

/**
 * Checks a sender's signature, for the inbound routes that name it under {@code verify}. It is
 * called on many threads, with whatever anyone has sent.
 */
public interface WebhookVerifier {
  /**
   * A message that its sender signed.
   *
   * @param messageId the same in each delivery of the message. The signature should cover it, or
   *     whoever has seen one delivery can have it applied again
   * @param json what the route's expressions read as {@code body}
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Verified(String messageId, byte[] json) {}

  /** {@code name@version}. */
  String name();

  /** What is missing or wrong in the target's settings, in words that repeat no secret. */
  default Optional<String> obstacle(Target target) {
    return target.missing("secret");
  }

  /**
   * Empty if the signature is missing, wrong or stale. Compare it in constant time, as {@link
   * java.security.MessageDigest#isEqual} does. The target has no obstacle.
   */
  Optional<Verified> verify(InboundMessage message, Target target, Instant now);
}
