package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.Grouping;
import dev.docket.query.QueryRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a query against its projection, before any of it becomes SQL. */
public final class QueryChecker {
  private final AuthorizedProjection projection;
  private final QueryRequest request;

  /** Empty if rows are not grouped. */
  private final Map<String, OutputColumn> groupColumns;

  private QueryChecker(AuthorizedProjection projection, QueryRequest request) {
    this.projection = projection;
    this.request = request;
    Grouping group = request.group();
    groupColumns = group == null ? Map.of() : GroupChecker.check(projection, group);
  }

  /** Refuses with {@code QUERY_INVALID}, naming the part of the request that is wrong. */
  public static CheckedQuery check(AuthorizedProjection projection, QueryRequest request) {
    Criterion criterion = new FilterChecker(projection).check(request.filter(), request.search());
    return new QueryChecker(projection, request).complete(criterion);
  }

  private CheckedQuery complete(Criterion criterion) {
    List<OutputColumn> shown = shown();
    List<Projection.Order> order = order();
    List<SortKey> keys = sortKeys(order);
    Optional<List<Projection.Order>> orderIndex =
        isGrouped() ? Optional.empty() : Restrictions.of(projection, criterion).indexFor(order);
    var cursors = new CursorCodec(projection.tenant(), request, keys);
    String after = request.page().after();
    return new CheckedQuery(
        request,
        projection,
        criterion,
        List.copyOf(groupColumns.values()),
        shown,
        keys,
        orderIndex.isPresent() || (!isGrouped() && order.isEmpty()),
        orderIndex,
        cursors,
        after == null ? null : cursors.read(after));
  }

  private List<OutputColumn> shown() {
    Stream<String> names;
    if (request.select().isEmpty()) {
      names = isGrouped() ? groupColumns.keySet().stream() : projection.exposedNames();
    } else {
      Stream<String> always = isGrouped() ? Stream.empty() : Stream.of("id", "version");
      names = Stream.concat(always, request.select().stream());
    }
    return names.distinct().map(this::column).toList();
  }

  private List<Projection.Order> order() {
    return request.sort().isEmpty() && !isGrouped()
        ? projection.declaration().sort()
        : request.sort().stream()
            .map(key -> new Projection.Order(key.field(), key.descending()))
            .toList();
  }

  /** Completes an order so that nothing ties: rows by their id, and groups by their fields. */
  private List<SortKey> sortKeys(List<Projection.Order> order) {
    List<SortKey> keys = new ArrayList<>();
    order.forEach(key -> keys.add(new SortKey(column(key.field()), key.descending(), false)));
    Grouping group = request.group();
    if (group == null) {
      keys.add(new SortKey(column("id"), false, true));
      return keys;
    }
    List<OutputColumn> by = group.by().stream().map(this::column).toList();
    by.forEach(column -> keys.add(new SortKey(column, false, false)));
    by.stream()
        .filter(column -> column.source().columns().isText())
        .forEach(column -> keys.add(new SortKey(column, false, true)));
    return keys;
  }

  private OutputColumn column(String name) {
    if (!isGrouped()) {
      return OutputColumn.of(projection.exposedField(name));
    }
    OutputColumn column = groupColumns.get(name);
    if (column == null) {
      throw QueryRefusals.invalidField(
          name, "is neither in the group's by nor one of its aggregates.");
    }
    return column;
  }

  private boolean isGrouped() {
    return request.group() != null;
  }
}
