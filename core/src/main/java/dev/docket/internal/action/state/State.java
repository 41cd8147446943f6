package dev.docket.internal.action.state;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's instances, as a decision reads them. It is backed by the writer's batch, a snapshot,
 * a seed or the history tables, and must not change while a decision runs.
 */
public interface State {
  /** Announces reads, so that a few queries can serve them all. It serves one decision only. */
  default void expect(ExpectedReads reads) {}

  /** The instance, or its tombstone. Empty only if the id was never used. */
  Optional<Row> find(Entity entity, String id);

  /**
   * Up to {@code limit} live instances of {@code entity} whose {@code ref} names {@code id}, oldest
   * first.
   */
  List<Row> referring(Entity entity, Field ref, String id, int limit);

  /**
   * Up to {@code limit} of a parent's members, from the first or else {@code after} the last that
   * was returned. A state that has an index does not read the others.
   */
  default List<Row> members(
      Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
    return order.select(
        referring(entity, entity.field(order.by()), parent, Integer.MAX_VALUE), after, limit);
  }

  /**
   * The id of the live instance whose values for the key have this {@link UniqueKeyDigest#digest}.
   */
  Optional<String> holder(Entity entity, UniqueKey key, String digest);

  /** The {@link #holder} that an expression asks for. Unlike a new value, it is worth caching. */
  default Optional<String> lookUp(Entity entity, UniqueKey key, String digest) {
    return holder(entity, key, digest);
  }

  /** The last number that the sequence gave, or 0. */
  long lastNumber(String sequence);

  /** The version that gave its computed fields and unique values, and so decides a new request. */
  default LanguageVersion language() {
    return LanguageVersion.LATEST;
  }
}
