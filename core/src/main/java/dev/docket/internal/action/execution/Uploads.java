package dev.docket.internal.action.execution;

import dev.docket.identity.Actor;
import dev.docket.internal.action.record.EffectSource;
import dev.docket.internal.blueprint.expression.FileValue;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that have been uploaded, as a request meets them. */
public interface Uploads {
  Optional<FileValue> find(Owner owner, String handle, Instant now);

  /** Notes, in the writer's batch, that a record now cites the uploads' files. */
  void markUsed(String tenant, Collection<String> handles);

  /**
   * Who may send an upload's handle.
   *
   * @param effect the effect whose adapter stored the file; empty for a caller's upload
   */
  record Owner(String tenant, String actor, String effect) {
    public static Owner of(Actor actor, @Nullable String source) {
      return new Owner(actor.tenant(), actor.id(), EffectSource.effectId(actor, source).orElse(""));
    }

    public boolean isEffect() {
      return !effect.isEmpty();
    }
  }
}
