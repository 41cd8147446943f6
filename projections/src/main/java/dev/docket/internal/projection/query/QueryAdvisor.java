package dev.docket.internal.projection.query;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection.Order;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Restrictions;
import dev.docket.internal.projection.table.EntityTable;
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

  Optional<String> advise(CheckedQuery query) {
    List<Order> keys = missingIndex(query);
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
    return query.request().page().countUpTo() == null
            && query.grouped().isEmpty()
            && !query.isUnfiltered()
        ? Optional.of("Unless you need the exact total, send page.countUpTo.")
        : Optional.empty();
  }

  /** The fields that the query fixes, and then its order, or else a field that it bounds. */
  private static List<Order> missingIndex(CheckedQuery query) {
    Restrictions restrictions = query.restrictions();
    List<String> exposed = query.projection().declaration().fields();
    EntityTable table = query.projection().table();
    List<String> fixed = restrictions.fixed().stream().filter(exposed::contains).toList();
    List<Order> order =
        query.grouped().isEmpty()
            ? query.keys().stream()
                .filter(key -> !key.breaksTies())
                .map(key -> new Order(key.output().name(), key.descending()))
                .distinct()
                .toList()
            : List.of();
    boolean isOwnOrder =
        !order.isEmpty() && order.stream().noneMatch(key -> key.field().contains("."));
    List<Order> last =
        isOwnOrder
            ? order
            : restrictions.bounded().stream()
                .filter(exposed::contains)
                .limit(1)
                .map(field -> new Order(field, false))
                .toList();
    List<Order> keys =
        Stream.concat(
                fixed.stream()
                    .filter(field -> last.stream().noneMatch(key -> key.field().equals(field)))
                    .map(field -> new Order(field, false)),
                last.stream())
            .toList();
    boolean isServed =
        restrictions.indexFor(last).filter(index -> index.size() >= keys.size()).isPresent()
            || (keys.size() == 1
                && last.isEmpty()
                && table.indexOn(keys.get(0).field()).isPresent());
    return isServed || keys.size() > Entity.MAX_INDEX_KEYS ? List.of() : keys;
  }
}
