package dev.docket.querying;

import dev.docket.blueprint.RowFilter;
import java.util.List;

/** A caller's filter and search, with fields resolved and values read. */
sealed interface Criterion {
  record All(List<Criterion> parts) implements Criterion {}

  record Any(List<Criterion> parts) implements Criterion {}

  record Not(Criterion inner) implements Criterion {}

  record Absent(Path path) implements Criterion {}

  /** The field has exactly one of the values. */
  record Among(Path path, List<Object> values) implements Criterion {}

  /** An order or a match, which for text ignores case. */
  record Related(Path path, RowFilter.Relation relation, Object value) implements Criterion {}
}
