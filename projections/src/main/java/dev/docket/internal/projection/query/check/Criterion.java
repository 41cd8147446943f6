package dev.docket.internal.projection.query.check;

import dev.docket.query.Operator;
import java.util.List;
import java.util.stream.Stream;

/** A caller's filter and search, with fields resolved and values read. */
public sealed interface Criterion {
  /** The parts that must all hold. */
  default Stream<Criterion> conjuncts() {
    return this instanceof All all
        ? all.parts().stream().flatMap(Criterion::conjuncts)
        : Stream.of(this);
  }

  record All(List<Criterion> parts) implements Criterion {}

  record Any(List<Criterion> parts) implements Criterion {}

  record Not(Criterion inner) implements Criterion {}

  /** The row has a member that the caller sees, and that meets {@code inner}. */
  record HasMember(MemberAccess access, Criterion inner) implements Criterion {}

  /** A test of a group's key or aggregate, with values as in {@link FieldTest}. */
  record ColumnTest(OutputColumn column, Operator operator, List<Object> values)
      implements Criterion {}

  /** The row's instance was created at or before a position. */
  record CreatedUpTo(long position) implements Criterion {}

  /** Each of the words, which are folded, occurs in one of the fields. */
  record Search(List<FieldRoute> fields, List<String> words) implements Criterion {}

  /**
   * A test of one field.
   *
   * @param values of the field's type: any number for {@code in}, and otherwise exactly one
   */
  record FieldTest(FieldRoute path, Operator operator, List<Object> values) implements Criterion {}
}
