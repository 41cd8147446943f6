package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an expression's type and literals suit the field or input that receives its value.
 */
final class AssignmentChecker {
  /**
   * The field, input or key that receives a value.
   *
   * @param subject its name in a message
   * @param type null if its own declaration is invalid
   */
  record Target(String subject, @Nullable FieldType type, boolean required) {}

  private final StructTypes structs;

  AssignmentChecker(StructTypes structs) {
    this.structs = structs;
  }

  boolean check(LocatedExpression value, Target target) {
    FieldType type = target.type();
    if (type == null) {
      return true;
    }
    ExpressionTree syntax = ExpressionTree.of(value.expression());
    boolean fits = value.type() == Scalar.NULL ? !target.required() : fits(value.type(), type);
    if (fits) {
      checkLiterals(value, syntax, target.subject(), type);
    } else {
      value.error(
          0,
          "%s takes %s, but this gives %s.%s"
              .formatted(
                  target.subject(),
                  describe(type),
                  describe(value.type()),
                  hint(value.type(), type)));
    }
    return fits;
  }

  /**
   * An instance is serialized as its id, but {@code input} or {@code actor} as a whole has no JSON
   * form.
   */
  static void checkSerializable(LocatedExpression value) {
    if (value.type() instanceof StructType
        && !StructTypes.isInstance(value.type())
        && ExpressionScope.NAMES.contains(value.expression().source().strip())) {
      value.error(0, "This cannot be passed on as a whole. Name one of its fields.");
    }
  }

  static String describe(ValueType type) {
    if (type instanceof StructType struct) {
      return StructTypes.isInstance(struct) ? "an instance of " + struct.name() : "a row";
    }
    if (type instanceof Scalar scalar) {
      String name = scalar.name().toLowerCase(Locale.ROOT);
      return scalar == Scalar.NULL ? name : (scalar == Scalar.INTEGER ? "an " : "a ") + name;
    }
    return type instanceof ListType list ? "a list, each " + describe(list.element()) : "a map";
  }

  private static String describe(FieldType type) {
    if (type instanceof FieldType.Ref ref) {
      return "an instance of " + ref.to() + " or its id";
    }
    if (type instanceof FieldType.ListOf list) {
      return "a list, each " + describe(list.item());
    }
    if (type instanceof FieldType.RowOf row) {
      return "a row of " + String.join(", ", row.fields().keySet());
    }
    return describe(StructTypes.scalar(type));
  }

  private static String hint(ValueType given, FieldType type) {

    if (given == Scalar.INTEGER && type instanceof FieldType.Text) {
      return " Use string(x).";
    }
    boolean looksLikeDate = given == Scalar.STRING || given == Scalar.INTEGER;
    return looksLikeDate && type == FieldType.Plain.DATE ? " Write date('2026-03-01')." : "";
  }

  private boolean fits(ValueType given, FieldType type) {
    if (given == Scalar.DYNAMIC || given == Scalar.NULL) {
      return true;
    }
    if (type instanceof FieldType.Ref ref) {
      return given == Scalar.STRING || given.equals(new StructType(ref.to()));
    }
    if (type instanceof FieldType.ListOf list) {
      return given instanceof ListType items && fits(items.element(), list.item());
    }
    if (type instanceof FieldType.RowOf row) {
      return given instanceof MapType || (given instanceof StructType struct && fits(struct, row));
    }
    return given == StructTypes.scalar(type)
        || (given == Scalar.INTEGER && type instanceof FieldType.Decimal)
        || (given == Scalar.DECIMAL && type instanceof FieldType.Whole);
  }

  private boolean fits(StructType struct, FieldType.RowOf row) {
    Map<String, ValueType> members = structs.membersOf(struct);
    return !StructTypes.isInstance(struct)
        && row.fields().keySet().containsAll(members.keySet())
        && row.fields().values().stream()
            .allMatch(
                input -> {
                  ValueType member = members.get(input.name());
                  return member == null ? !input.required() : fits(member, input.type());
                });
  }

  private static void checkLiterals(
      LocatedExpression whole, ExpressionTree part, String subject, FieldType type) {
    if (part.form() == Form.CONDITIONAL) {
      part.operands().stream().skip(1).forEach(arm -> checkLiterals(whole, arm, subject, type));
    } else if (type instanceof FieldType.ListOf list) {
      if (part.form() == Form.LIST) {
        part.operands().forEach(item -> checkLiterals(whole, item, subject, list.item()));
      }
    } else if (type instanceof FieldType.Choice choice) {
      LiteralChecker.checkChoice(whole, part, choice);
    } else if (part.form() == Form.LITERAL) {
      try {
        Object literal = LiteralChecker.valueOf(part);
        if (type instanceof FieldType.Whole && literal instanceof BigDecimal number) {
          FieldValues.read(type, Json.NODES.numberNode(number)); // Nobody writes 1.5 and means 2.
        }
        FieldValueConverter.convert(type, literal);
      } catch (FieldValues.InvalidValue invalid) {
        whole.error(part.offset(), subject + " " + invalid.getMessage() + ".");
      }
    }
  }
}
