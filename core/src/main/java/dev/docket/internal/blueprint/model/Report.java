package dev.docket.internal.blueprint.model;

import dev.docket.query.Aggregate;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a projection that declares {@code group} shows in place of rows.
 *
 * @param sort the default order, by the group's columns
 */
public record Report(Grouping group, List<Projection.Order> sort) {
  /** The fields that it reads. A path through refs has dots. */
  public Set<String> paths() {
    Set<String> paths = new LinkedHashSet<>();
    group.by().stream().map(GroupKey::field).forEach(paths::add);
    for (Aggregate aggregate : group.aggregates()) {
      if (aggregate.field() != null) {
        paths.add(aggregate.field());
      }
      for (Filter leaf : leaves(aggregate.filter()).toList()) {
        if (leaf instanceof Filter.Test test) {
          paths.add(test.field());
        }
      }
    }
    return paths;
  }

  /** The parts of a filter that are not {@code and}, {@code or} or {@code not}. */
  public static Stream<Filter> leaves(@Nullable Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().flatMap(Report::leaves);
    }
    if (filter instanceof Filter.Or or) {
      return or.parts().stream().flatMap(Report::leaves);
    }
    return filter instanceof Filter.Not not ? leaves(not.inner()) : Stream.ofNullable(filter);
  }
}
