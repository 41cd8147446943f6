package dev.docket.internal.blueprint.query;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.query.Aggregate;
import dev.docket.query.Bucket;
import dev.docket.query.Filter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked key or aggregate of a group.
 *
 * @param field what it reads; null only in a count of rows
 * @param source that field's type
 * @param aggregate null for a key
 * @param filter which rows an aggregate reads
 * @param bounds empty unless the key is a band
 * @param byAge whether the bounds are numbers of days since the field's date
 */
public record GroupColumn(
    String name,
    @Nullable String field,
    FieldType source,
    Aggregate.@Nullable Kind aggregate,
    @Nullable Filter filter,
    @Nullable Bucket bucket,
    List<Object> bounds,
    boolean byAge) {
  static final FieldType INTEGER = new FieldType.Whole(null, null);

  /** An average has this many places more than its field. */
  private static final int AVERAGE_PLACES = 6;

  /** The type that SQL gives it. A sum of integers can outgrow a long, and a bucket is a date. */
  public FieldType sqlType() {
    if (aggregate == Aggregate.Kind.SUM) {
      return new FieldType.Decimal(sourceScale(), null, null);
    }
    if (aggregate == Aggregate.Kind.AVG) {
      return new FieldType.Decimal(sourceScale() + AVERAGE_PLACES, null, null);
    }
    if (bucket != null) {
      return FieldType.Plain.DATE;
    }
    return isCount() || !bounds.isEmpty() ? INTEGER : source;
  }

  /** The type that a caller sees. */
  public FieldType shownType() {
    if (bucket != null && bucket != Bucket.DAY) {
      return FieldType.Text.ID;
    }
    return aggregate == Aggregate.Kind.SUM ? source : sqlType();
  }

  /** How to show it, given how its field is shown. */
  public Presentation presentation(Presentation ofField) {
    String label = aggregate == null && name.equals(field) ? ofField.label() : name;
    return isCount() || bucket != null || !bounds.isEmpty()
        ? new Presentation(label, null, null)
        : new Presentation(label, ofField.hint(), ofField.format());
  }

  public int sourceScale() {
    return source instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
  }

  private boolean isCount() {
    return aggregate == Aggregate.Kind.COUNT || aggregate == Aggregate.Kind.COUNT_DISTINCT;
  }
}
