package dev.docket.internal.action.state;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.model.Entity;
import java.util.List;

/** A guess at what a decision will ask of its {@link State}. A wrong one changes no answer. */
public interface ExpectedReads {
  /** Instances that it may read, or whose referrers it may read. */
  List<String> ids(String entity);

  /** The {@link UniqueKeyDigest digests} of the values that it may claim. */
  List<String> digests(Entity entity, UniqueKey key);
}
