package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.query.Operator;
import dev.docket.query.QueryField;
import dev.docket.query.Sort;
import java.util.List;
import java.util.stream.Stream;

/** A collection, and the projection through which the caller may read its members. */
public record MemberAccess(CollectionField collection, AuthorizedProjection projection) {
  /** The members' ref to the row that they belong to. */
  public FieldColumns ref() {
    return projection.table().columnsOf(collection.by());
  }

  public String index() {
    return projection.table().indexOn(collection);
  }

  /** Adds the collection's {@code where} to what a caller asks of its members. */
  Criterion restrict(Criterion asked) {
    Stream<Criterion> own =
        collection
            .conditions()
            .map(
                name ->
                    new Criterion.FieldTest(projection.route(name), Operator.EQ, List.of(true)));
    return new Criterion.All(Stream.concat(Stream.of(asked), own).toList());
  }

  /** The collection's {@code sort}, unless that would reveal a field that the projection hides. */
  List<Sort> visibleSort() {
    List<Projection.Order> sort = collection.sort();
    return projection
            .exposedNames()
            .toList()
            .containsAll(sort.stream().map(Projection.Order::field).toList())
        ? sort.stream().map(key -> new Sort(key.field(), key.descending())).toList()
        : List.of();
  }

  QueryField describe() {
    String label = collection.presentation().label();
    return new QueryField(
        collection.name(), label, "collection", null, null, List.of(), collection.of(), null);
  }
}
