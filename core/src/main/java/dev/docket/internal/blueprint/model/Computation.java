package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a computed field gets its value. Its expressions may also read {@code config} and the facet's
 * {@code params}.
 */
public sealed interface Computation {
  /** An expression over the instance's own fields, read as {@code self}. */
  record Derive(Expression expression) implements Computation {}

  /**
   * A sum of the members' {@code field}, or their count if that is null, over those that meet
   * {@code where}. It is kept by adding differences, so a sum's type has at least its members'
   * scale: the linker states a coarser one as {@link Rounded} over a hidden exact one.
   *
   * @param condition the members' {@link Membership} of the collection, if that has a {@code where}
   * @param extreme present for a minimum or a maximum, which is the first member's {@code field}
   */
  record Rollup(
      String collection,
      @Nullable String field,
      @Nullable Expression where,
      @Nullable String condition,
      @Nullable MemberOrder extreme)
      implements Computation {

    /** The members' fields that it reads, apart from their ref. */
    public Stream<String> reads() {
      return Stream.of(Stream.ofNullable(field), Stream.ofNullable(condition), fieldsOfItem(where))
          .flatMap(names -> names);
    }
  }

  /**
   * True if the instance, read as {@code item}, meets the {@code where} of a collection, a minimum
   * or a maximum, and otherwise absent. The linker adds it to the members as a hidden field.
   *
   * @param params of the facet that declares the {@code where}
   */
  record Membership(Expression where, Map<String, Object> params) implements Computation {

    public Stream<String> reads() {
      return fieldsOfItem(where);
    }
  }

  private static Stream<String> fieldsOfItem(@Nullable Expression where) {
    return where == null
        ? Stream.empty()
        : where.pathsFrom("item").stream().map(path -> path.get(0));
  }

  /** Another field of the same instance, rounded half-even to this field's type. */
  record Rounded(String field) implements Computation {}
}
