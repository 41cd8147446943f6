package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Report;
import dev.docket.internal.blueprint.query.GroupChecker;
import dev.docket.internal.blueprint.query.GroupColumn;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.Filter;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a query against its projection, before any of it becomes SQL. */
public final class QueryChecker {
  private final AuthorizedProjection projection;
  private final QueryRequest request;
  private final @Nullable Report report;
  private final List<AuthorizedProjection> sources = new ArrayList<>();

  /** The projection's own, or else the request's. */
  private final @Nullable Grouping group;

  /** Empty if rows are not grouped. */
  private final Map<String, OutputColumn> groupColumns = new LinkedHashMap<>();

  private QueryChecker(AuthorizedProjection projection, QueryRequest request) {
    this.projection = projection;
    this.request = request;
    report = projection.declaration().report();
    group = report == null ? request.group() : report.group();
    sources.add(projection);
  }

  /** Refuses with {@code QUERY_INVALID}, naming the part of the request that is wrong. */
  public static CheckedQuery check(AuthorizedProjection projection, QueryRequest request) {
    return check(projection, request, projection.caller()::now);
  }

  /** For rows as they were at an instant, to which ages are then counted. */
  public static CheckedQuery check(
      AuthorizedProjection projection, QueryRequest request, Supplier<Instant> shownAt) {
    return new QueryChecker(projection, request).check(shownAt, UnaryOperator.identity());
  }

  private CheckedQuery check(Supplier<Instant> shownAt, UnaryOperator<Criterion> restriction) {
    if (report != null && request.group() != null) {
      throw QueryRefusals.invalid(
          "The projection %s has a group of its own. Select, filter and sort its columns."
              .formatted(projection.declaration().token()));
    }
    // A report's rows are its groups, so its caller's filter tests those.
    Filter ofRows = report == null ? request.filter() : null;
    Filter ofGroups = report == null ? null : request.filter();
    Criterion criterion = restriction.apply(rowFilters().check(ofRows, request.search()));
    Criterion having = group == null ? new Criterion.All(List.of()) : checkGroup(group, ofGroups);
    List<OutputColumn> shown = shown();
    List<CheckedQuery.Included> includes = includes();
    List<Projection.Order> order = order();
    List<SortKey> keys = sortKeys(order);
    Optional<List<Projection.Order>> orderIndex =
        isGrouped() ? Optional.empty() : Restrictions.of(projection, criterion).indexFor(order);
    var cursors = new CursorCodec(projection, request, keys);
    String after = request.page().after();
    return new CheckedQuery(
        request,
        projection,
        criterion,
        List.copyOf(groupColumns.values()),
        group != null && group.by().stream().anyMatch(key -> key.ages() != null)
            ? Optional.of(
                LocalDate.ofInstant(shownAt.get(), projection.caller().program().timeZone()))
            : Optional.empty(),
        having,
        shown,
        includes,
        List.copyOf(sources),
        keys,
        orderIndex.isPresent() || (!isGrouped() && order.isEmpty()),
        orderIndex,
        cursors,
        after == null ? null : cursors.read(after));
  }

  /** Only a report's own declaration may name fields that the caller cannot see. */
  private FieldRoute field(String name) {
    return report == null ? projection.exposedField(name) : projection.route(name);
  }

  private FilterChecker rowFilters() {
    return FilterChecker.ofRows(projection, this::field, sources);
  }

  /** Resolves the group's columns, and returns what its {@code having} and a filter ask of them. */
  private Criterion checkGroup(Grouping grouping, @Nullable Filter filter) {
    for (GroupColumn column : GroupChecker.check(grouping, name -> field(name).type()).values()) {
      groupColumns.put(
          column.name(),
          new OutputColumn(
              column.name(),
              column.field() == null ? null : field(column.field()),
              column,
              column.filter() == null ? null : rowFilters().check(column.filter(), null)));
    }
    FilterChecker filters = FilterChecker.ofGroups(projection, groupColumns);
    return new Criterion.All(
        List.of(filters.check(grouping.having(), null), filters.check(filter, null)));
  }

  private List<CheckedQuery.Included> includes() {
    Map<String, CheckedQuery.Included> includes = new LinkedHashMap<>();
    for (Include include : request.include()) {
      if (isGrouped()) {
        throw QueryRefusals.invalid("include adds members to rows, and cannot add them to groups.");
      }
      MemberAccess access = projection.members(include.collection(), include.projection());
      List<Sort> own = include.sort().isEmpty() ? access.visibleSort() : List.of();
      QueryRequest ofMembers =
          QueryRequest.of(access.collection().of(), include.projection())
              .selecting(include.select().toArray(String[]::new))
              .sortedBy((own.isEmpty() ? include.sort() : own).toArray(Sort[]::new))
              .including(include.include().toArray(Include[]::new))
              .limit(include.limit());
      CheckedQuery members =
          new QueryChecker(
                  access.projection(),
                  include.filter() == null ? ofMembers : ofMembers.where(include.filter()))
              .check(projection.caller()::now, access::restrict);
      sources.addAll(members.sources());
      var included = new CheckedQuery.Included(access, members, !own.isEmpty());
      if (includes.put(include.collection(), included) != null) {
        throw QueryRefusals.invalidField(include.collection(), "is included twice.");
      }
    }
    return List.copyOf(includes.values());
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
    if (request.sort().isEmpty() && report != null) {
      return report.sort();
    }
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
    if (group == null) {
      keys.add(new SortKey(column("id"), false, true));
      return keys;
    }
    List<OutputColumn> by = group.by().stream().map(key -> column(key.as())).toList();
    by.forEach(column -> keys.add(new SortKey(column, false, false)));
    by.stream()
        .filter(column -> column.source().columns().isText())
        .forEach(column -> keys.add(new SortKey(column, false, true)));
    return keys;
  }

  private OutputColumn column(String name) {
    return isGrouped()
        ? GroupChecker.column(groupColumns, name)
        : OutputColumn.of(projection.exposedField(name));
  }

  private boolean isGrouped() {
    return group != null;
  }
}
