package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.link.StructTypes;
import dev.docket.internal.blueprint.model.PersonalPaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What linking can tell about the JSON that an expression gives. */
sealed interface PayloadShape {
  enum Leaf implements PayloadShape {
    SCALAR,
    /** An instance, which is sent as its id. */
    INSTANCE,
    /** Null, or the item of an empty list. */
    NOTHING,
    UNKNOWN
  }

  record Items(PayloadShape item) implements PayloadShape {}

  record Members(Map<String, PayloadShape> byName) implements PayloadShape {}

  static Members of(Map<String, Expression> payload, StructTypes structs) {
    Map<String, PayloadShape> members = new HashMap<>();
    payload.forEach((name, value) -> members.put(name, of((ExpressionTree) value, structs)));
    return new Members(members);
  }

  /** A map's type does not name its members, so they are read from its literal. */
  private static PayloadShape of(ExpressionTree part, StructTypes structs) {
    List<? extends ExpressionTree> operands = part.operands();
    if (part.form() == Form.CONDITIONAL) {
      return either(operands.subList(1, operands.size()), structs);
    }
    if (part.form() == Form.LIST) {
      return new Items(either(operands, structs));
    }
    if (part.form() == Form.MACRO && part.type() instanceof ValueType.ListType) {
      ExpressionTree result = operands.get(2);
      return result.source().equals(part.name())
          ? of(operands.get(0), structs)
          : new Items(of(result, structs));
    }
    if (part.form() == Form.OTHER && PersonalPaths.REVEAL.equals(part.name())) {
      return of(operands.get(0), structs);
    }
    if (!isMapLiteral(part)) {
      return of(part.type(), structs);
    }
    Map<String, PayloadShape> members = new HashMap<>();
    for (int key = 0, size = operands.size() / 2; key < size; key++) {
      members.put(
          String.valueOf(operands.get(key).constant()), of(operands.get(size + key), structs));
    }
    return new Members(members);
  }

  /** Its operands are its keys and then its values. */
  private static boolean isMapLiteral(ExpressionTree part) {
    int size = part.operands().size();
    return part.type() instanceof ValueType.MapType
        && part.source().startsWith("{")
        && size % 2 == 0
        && part.operands().stream().limit(size / 2).allMatch(key -> key.form() == Form.LITERAL);
  }

  private static PayloadShape of(ValueType type, StructTypes structs) {
    if (type instanceof ValueType.ListType list) {
      return new Items(of(list.element(), structs));
    }
    if (StructTypes.isInstance(type)) {
      return Leaf.INSTANCE;
    }
    if (type instanceof ValueType.StructType row) {
      Map<String, PayloadShape> members = new HashMap<>();
      structs.membersOf(row).forEach((name, member) -> members.put(name, of(member, structs)));
      return new Members(members);
    }
    if (type == ValueType.Scalar.NULL) {
      return Leaf.NOTHING;
    }
    return type instanceof ValueType.Scalar && type != ValueType.Scalar.DYNAMIC
        ? Leaf.SCALAR
        : Leaf.UNKNOWN;
  }

  private static PayloadShape either(List<? extends ExpressionTree> parts, StructTypes structs) {
    return parts.stream().map(part -> of(part, structs)).reduce(Leaf.NOTHING, PayloadShape::either);
  }

  private static PayloadShape either(PayloadShape one, PayloadShape other) {
    if (one instanceof Items first && other instanceof Items second) {
      return new Items(either(first.item(), second.item()));
    }
    if (one instanceof Members first && other instanceof Members second) {
      Map<String, PayloadShape> members = new HashMap<>(first.byName());
      second.byName().forEach((name, shape) -> members.merge(name, shape, PayloadShape::either));
      return new Members(members);
    }
    if (one == Leaf.NOTHING || one.equals(other)) {
      return other;
    }
    return other == Leaf.NOTHING ? one : Leaf.UNKNOWN;
  }
}
