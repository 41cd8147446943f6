package dev.docket.effect;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tenant's effects, newest first. For operators and auditors.
 *
 * @param status {@code pending}, {@code delivered}, {@code failed}, {@code cancelled}, or {@code
 *     refused} for those whose return was
 * @param before the {@link Page#next} of the page before
 */
public record ListEffects(
    Actor actor, @Nullable String status, @Nullable String target, @Nullable Long before, int limit)
    implements Query<ListEffects.Page> {
  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 1_000;

  /** {@code next} is null on the last page. */
  public record Page(List<EffectSummary> effects, @Nullable Long next) {}

  public static ListEffects of(Actor actor, @Nullable String status) {
    return new ListEffects(actor, status, null, null, DEFAULT_LIMIT);
  }
}
