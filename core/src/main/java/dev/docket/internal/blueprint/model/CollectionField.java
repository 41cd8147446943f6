package dev.docket.internal.blueprint.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The instances of {@code of} whose ref field {@code by} names this one, oldest first.
 *
 * @param order present if it has a {@code where} or a {@code sort}
 * @param tested the members' fields that its {@code where} reads
 */
public record CollectionField(
    String name,
    String token,
    String facet,
    String of,
    String by,
    Presentation presentation,
    @Nullable MemberOrder order,
    List<String> tested) {

  /** The members' hidden field for its {@code where}, if it has one. */
  public Stream<String> conditions() {
    return order == null ? Stream.empty() : order.conditions().stream();
  }

  public List<Projection.Order> sort() {
    return order == null ? List.of() : order.sort();
  }

  /** The declared fields that decide which instances are members. */
  public Stream<String> selecting() {
    return Stream.concat(Stream.of(by), tested.stream());
  }
}
