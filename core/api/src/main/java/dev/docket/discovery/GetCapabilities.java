package dev.docket.discovery;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the part of the manifest that the actor may use.
 *
 * @param entity narrows the actions to this entity's
 * @param id has each of them judged against this instance as it is now
 */
public record GetCapabilities(Actor actor, @Nullable String entity, @Nullable String id)
    implements Query<Manifest> {
  public static GetCapabilities of(Actor actor) {
    return new GetCapabilities(actor, null, null);
  }
}
