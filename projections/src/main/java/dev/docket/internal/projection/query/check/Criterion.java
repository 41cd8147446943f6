package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.RowFilter;
import java.util.List;

/** A caller's filter and search, with fields resolved and values read. */
public sealed interface Criterion {
  record All(List<Criterion> parts) implements Criterion {}

  record Any(List<Criterion> parts) implements Criterion {}

  record Not(Criterion inner) implements Criterion {}

  record Absent(FieldRoute path) implements Criterion {}

  /** The field has exactly one of the values. */
  record In(FieldRoute path, List<Object> values) implements Criterion {}

  /** An order or a match, which for text ignores case. */
  record Compare(FieldRoute path, RowFilter.Relation relation, Object value) implements Criterion {}
}
