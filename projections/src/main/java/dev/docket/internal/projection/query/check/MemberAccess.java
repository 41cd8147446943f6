package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.query.QueryField;
import java.util.List;

/** A collection, and the projection through which the caller may read its members. */
public record MemberAccess(CollectionField collection, AuthorizedProjection projection) {
  /** The members' ref to the row that they belong to. */
  public FieldColumns ref() {
    return projection.table().columnsOf(collection.by());
  }

  QueryField describe() {
    String label = collection.presentation().label();
    return new QueryField(
        collection.name(), label, "collection", null, null, List.of(), collection.of(), null);
  }
}
