package dev.docket.typed;

import dev.docket.value.Values;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects typed members into {@link Values} as they are on the wire, for generated classes. */
public final class ValuesWriter {
  /** Past this, a decimal stays a number for Docket to refuse, since its text could be endless. */
  private static final int MAX_PLAIN_SCALE = 1000;

  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  /** Null leaves the member out. Only a cleared {@link Patch} writes a null. */
  public ValuesWriter put(String name, @Nullable Object value) {
    if (value == null || (value instanceof Patch<?> patch && patch.omitted())) {
      members.remove(name);
    } else {
      members.put(name, wire(value instanceof Patch<?> patch ? patch.value() : value));
    }
    return this;
  }

  public Values toValues() {
    return Values.of(members);
  }

  private static @Nullable Object wire(@Nullable Object value) {
    if (value instanceof BigDecimal decimal
        && Math.abs((long) decimal.scale()) <= MAX_PLAIN_SCALE) {
      return decimal.toPlainString();
    }
    if (value instanceof TypedChoice choice) {
      return choice.text();
    }
    if (value instanceof TypedValues typed) {
      return typed.toValues();
    }
    if (value instanceof List<?> items) {
      return items.stream().map(ValuesWriter::wire).toList();
    }
    if (value instanceof Map<?, ?> map && !(value instanceof Values)) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((name, member) -> copy.put(name, wire(member)));
      return copy;
    }
    return value instanceof Temporal || value instanceof TemporalAmount ? value.toString() : value;
  }
}
