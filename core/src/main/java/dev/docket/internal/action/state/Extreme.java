package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a minimum or a maximum. A member's write needs a further read only if the member had that
 * value and has it no longer, and then only of the first member in an index.
 */
record Extreme(Field field, MemberOrder order) {

  /** Null unless the field is a minimum or a maximum. */
  static @Nullable Extreme of(Field field) {
    return field.computation() instanceof Computation.Rollup rollup && rollup.extreme() != null
        ? new Extreme(field, rollup.extreme())
        : null;
  }

  /** The parents to which a member gives another value than before. */
  Set<String> affected(@Nullable Row before, Row after) {
    Set<String> parents = new LinkedHashSet<>();
    for (Row row : Arrays.asList(before, after)) {
      String parent = order.parentOf(row);
      if (parent != null && !Objects.equals(given(before, parent), given(after, parent))) {
        parents.add(parent);
      }
    }
    return parents;
  }

  /** The parent's value, once a member has been written. */
  @Nullable Object update(RowStore rows, Row parent, @Nullable Row before, Row after) {
    Object held = parent.get(field);
    Object was = given(before, parent.id());
    // A write to another of its parents may have changed the member again.
    Object is = given(rows.find(after.entity(), after.id()).orElse(null), parent.id());
    if (is != null && (held == null || compare(is, held) <= 0)) {
      return is;
    }
    return was != null && held != null && compare(was, held) == 0
        ? rows.first(order, parent.id()).map(this::value).orElse(null)
        : held;
  }

  /** The value worked out afresh, from all the instances that refer to one parent. */
  @Nullable Object among(List<Row> referring) {
    return order.select(referring, null, 1).stream().findFirst().map(this::value).orElse(null);
  }

  private @Nullable Object given(@Nullable Row member, String parent) {
    return member != null && parent.equals(order.parentOf(member)) ? value(member) : null;
  }

  private @Nullable Object value(Row member) {
    return member.get(member.entity().field(order.sort().get(0).field()));
  }

  /** Negative if the first value is the more extreme. */
  private int compare(Object one, Object other) {
    int ascending =
        one instanceof LocalDate date
            ? date.compareTo((LocalDate) other)
            : one instanceof Instant instant
                ? instant.compareTo((Instant) other)
                : FieldValueConverter.decimal(one).compareTo(FieldValueConverter.decimal(other));
    return order.sort().get(0).descending() ? -ascending : ascending;
  }
}
