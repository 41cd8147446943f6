package dev.docket.internal.projection.query;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection.Order;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Restrictions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says what would make a slow query faster. It names only fields that the caller may read. Whoever
 * can change the program may not be the caller, so a missing index is also logged, once an hour.
 */
final class QueryAdvisor {
  private static final Logger LOG = LoggerFactory.getLogger(QueryAdvisor.class);

  private final Cache<String, Boolean> logged =
      Caffeine.newBuilder().maximumSize(1_000).expireAfterWrite(Duration.ofHours(1)).build();

  /** A bounded count is advised only if there may be more matches than one page holds. */
  Optional<String> advise(CheckedQuery query, boolean mayMatchMany) {
    List<Order> keys =
        indexToSort(query)
            .or(() -> indexToFilter(query))
            .filter(index -> index.size() <= Entity.MAX_INDEX_KEYS)
            .orElse(List.of());
    if (!keys.isEmpty()) {
      String advice =
          "An index would help: add %s to the indexes of %s."
              .formatted(
                  keys.stream()
                      .map(key -> (key.descending() ? "-" : "") + key.field())
                      .collect(joining(", ", "[", "]")),
                  query.request().entity());
      if (logged.asMap().putIfAbsent(advice, true) == null) {
        LOG.warn("A query was slow. {}", advice);
      }
      return Optional.of(advice);
    }
    return mayMatchMany
            && query.request().page().countUpTo() == null
            && query.grouped().isEmpty()
            && !query.isUnfiltered()
        ? Optional.of("Unless you need the exact total, send page.countUpTo.")
        : Optional.empty();
  }

  /** The fields that the query fixes and then its order, unless an index has them. */
  private static Optional<List<Order>> indexToSort(CheckedQuery query) {
    List<Order> order =
        query.keys().stream()
            .filter(key -> !key.breaksTies())
            .map(key -> new Order(key.output().name(), key.descending()))
            .distinct()
            .toList();
    if (!query.grouped().isEmpty()
        || order.isEmpty()
        || order.stream().anyMatch(key -> key.field().contains("."))) {
      return Optional.empty();
    }
    int served = query.restrictions().indexFor(order).map(List::size).orElse(0);
    return Optional.of(afterFixedFields(query, order)).filter(keys -> keys.size() > served);
  }

  /** The fields that it fixes and then one that it bounds, unless an index narrows it as much. */
  private static Optional<List<Order>> indexToFilter(CheckedQuery query) {
    Restrictions restrictions = query.restrictions();
    List<Order> keys =
        afterFixedFields(query, shown(query, restrictions.bounded()).limit(1).toList());
    int served = restrictions.narrowestIndex().map(restrictions::narrowing).orElse(0);
    boolean hasOwnIndex =
        keys.size() == 1
            && restrictions.fixedKeys(keys) == 1
            && restrictions.table().indexOn(keys.get(0).field()).isPresent();
    return hasOwnIndex || restrictions.narrowing(keys) <= served
        ? Optional.empty()
        : Optional.of(keys);
  }

  private static List<Order> afterFixedFields(CheckedQuery query, List<Order> last) {
    return Stream.concat(
            shown(query, query.restrictions().fixed())
                .filter(fixed -> last.stream().noneMatch(key -> key.field().equals(fixed.field()))),
            last.stream())
        .toList();
  }

  private static Stream<Order> shown(CheckedQuery query, List<String> fields) {
    return fields.stream()
        .filter(query.projection().declaration().fields()::contains)
        .map(field -> new Order(field, false));
  }
}
