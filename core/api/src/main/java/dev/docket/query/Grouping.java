package dev.docket.query;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One row for each combination of values of {@code by}, or a single row if that is empty.
 *
 * @param having which groups to keep. It tests their keys and aggregates by name
 */
public record Grouping(List<GroupKey> by, List<Aggregate> aggregates, @Nullable Filter having) {
  public Grouping {
    by = List.copyOf(by);
    aggregates = List.copyOf(aggregates);
  }

  public static Grouping of(GroupKey... by) {
    return new Grouping(List.of(by), List.of(), null);
  }

  /** Reads a query's {@code group} member, and refuses as {@link QueryRequest#read} does. */
  public static Grouping read(JsonNode json) {
    Grouping group = QueryReader.grouping(new QueryJsonNode("group", json));
    QueryLimits.check(group);
    return group;
  }

  public Grouping with(Aggregate... computed) {
    return new Grouping(by, List.of(computed), having);
  }

  public Grouping keeping(Filter condition) {
    return new Grouping(by, aggregates, condition);
  }
}
