package dev.docket.internal.delivery.adapter;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Publishes to connected clients. Delivering does nothing but succeed: that puts the effect's
 * outcome in the log, from which every node serves its own subscribers, now or when they come back.
 */
public final class RealtimeAdapter implements BuiltInAdapter {
  public static final String NAME = "realtime@1";

  /** The payload's keys that say who may see it. The rest is what they see. */
  public static final List<String> AUDIENCE = List.of("roles", "actors");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("transport", "server-sent-events", "resumable", true);
  }

  @Override
  public Outcome deliver(Delivery delivery) {
    boolean clear =
        AUDIENCE.stream()
            .flatMap(key -> entries(delivery.payload().path(key)))
            .allMatch(entry -> entry.isString() || entry.isNull());
    return clear
        ? Outcome.delivered()
        : Outcome.permanent(
            "PAYLOAD_INVALID", "roles and actors must each be text or a list of text.");
  }

  /**
   * An event is visible to the roles and actors that its payload names, or to the requester if it
   * names neither. Auditors see every event of their tenant.
   */
  public static boolean isVisibleTo(Actor viewer, EffectEnvelope effect) {
    ObjectNode payload = effect.planned().payload();
    if (!viewer.tenant().equals(effect.tenant())) {
      return false;
    }
    return viewer.has(Roles.AUDITOR)
        || (AUDIENCE.stream().noneMatch(payload::has) && viewer.id().equals(effect.actor()))
        || names(payload.path("roles"))
            .anyMatch(role -> role.equals(Roles.ANYONE) || viewer.has(role))
        || names(payload.path("actors")).anyMatch(viewer.id()::equals);
  }

  private static Stream<String> names(JsonNode given) {
    return entries(given).flatMap(entry -> entry.stringValueOpt().stream());
  }

  private static Stream<JsonNode> entries(JsonNode given) {
    return given.isArray() ? given.valueStream() : given.asOptional().stream();
  }
}
