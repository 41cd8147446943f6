package dev.docket.graph.verify;

import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import org.jspecify.annotations.Nullable;

/** Subtyping, and walks through record types. */
final class Types {
  private Types() {}

  /** Whether {@code source} is a subtype of {@code target}. */
  static boolean fits(PayloadType source, PayloadType target) {
    if (source instanceof RecordType from && target instanceof RecordType to) {
      for (var wanted : to.fields().entrySet()) {
        if (!fits(from.fields().get(wanted.getKey()), wanted.getValue())) {
          return false;
        }
      }
      return true;
    }
    if (source instanceof ArrayType from && target instanceof ArrayType to) {
      return fits(from.items(), to.items());
    }
    if (source instanceof EnumType from && target instanceof EnumType to) {
      return to.labels().containsAll(from.labels());
    }
    return source instanceof Primitive
        && (source.equals(target)
            || (source.equals(Primitive.INTEGER) && target.equals(Primitive.NUMBER)));
  }

  private static boolean fits(@Nullable Field source, Field target) {
    if (source == null) {
      return !target.required();
    }
    return (source.required() || !target.required()) && fits(source.type(), target.type());
  }
}
