package dev.docket.port;

import dev.docket.link.Installed;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Delivers one kind of effect. Docket calls it only once the effect is durable, from several
 * threads, and at least once: it may be given the same {@link Delivery#effectId} again, and must
 * then do no harm.
 */
public interface EffectAdapter {
  /** What programs write under {@code adapter}: {@code name@version}. */
  String name();

  /** What it asks of a program's declarations, which the linker holds them to. */
  default Installed.EffectAdapter declaration() {
    return new Installed.EffectAdapter(false, false, List.of(), null);
  }

  /**
   * Why it could not deliver to a target as that is configured. It does no I/O, and names settings
   * but never their values, since callers see the answer.
   */
  default Optional<String> obstacle(Target target) {
    return Optional.empty();
  }

  /**
   * One attempt. The thread is interrupted after {@link Delivery#timeout}, and must then stop. An
   * exception counts as a passing failure, and only its class is kept.
   */
  Outcome deliver(Delivery delivery) throws Exception;

  /**
   * Whether the effects of one instance go one at a time, as they fall due, and wait for each
   * other's retries.
   */
  default boolean isOrdered() {
    return false;
  }

  /** What else it has to say of itself in the manifest. */
  default Map<String, Object> features() {
    return Map.of();
  }

  default Capabilities capabilities() {
    Map<String, Object> all = new HashMap<>(features());
    all.put("delivery", "at-least-once");
    all.put("ordered", isOrdered());
    all.put("needsTarget", declaration().needsTarget());
    all.put("takesSend", declaration().takesSend());
    all.put("template", declaration().template().name().toLowerCase(Locale.ROOT));
    all.put("requiredPayload", declaration().requiredPayload());
    Optional.ofNullable(declaration().allowedPayload())
        .ifPresent(keys -> all.put("allowedPayload", keys));
    return new Capabilities("effect", name(), all);
  }
}
