package dev.docket.query;

import java.util.List;

/** One row for each combination of values of {@code by}, or a single row if that is empty. */
public record Grouping(List<String> by, List<Aggregate> aggregates) {
  public Grouping {
    by = List.copyOf(by);
    aggregates = List.copyOf(aggregates);
  }
}
