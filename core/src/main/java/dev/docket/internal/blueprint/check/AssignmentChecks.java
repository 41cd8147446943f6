package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.link.AssignmentTarget;
import dev.docket.internal.blueprint.link.ExpressionScope;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.link.StructTypes;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.Map;

/**
 * Checks that an expression's type and literals suit the field or input that receives its value.
 */
record AssignmentChecks(StructTypes structs, LocatedExpression value) {
  void run() {
    AssignmentTarget target = value.target();
    if (AssignmentTarget.JSON.equals(target)) {
      checkSerializable();
    } else if (target != null && target.type() != null) {
      checkType(target, target.type());
    }
  }

  /**
   * An instance is serialized as its id, but {@code input} or {@code actor} as a whole has no JSON
   * form.
   */
  private void checkSerializable() {
    ValueType given = value.expression().type();
    if (given instanceof StructType
        && !StructTypes.isInstance(given)
        && ExpressionScope.NAMES.contains(value.expression().source().strip())) {
      value.error(0, "This cannot be passed on as a whole. Name one of its fields.");
    }
  }

  private void checkType(AssignmentTarget target, FieldType type) {
    ValueType given = value.expression().type();
    if (given == Scalar.NULL ? !target.required() : fits(given, type)) {
      checkLiterals(value.expression(), target.subject(), type);
    } else {
      String mismatch =
          "%s takes %s, but this gives %s."
              .formatted(target.subject(), describe(type), StructTypes.describe(given));
      value.error(0, mismatch + hint(given, type));
    }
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
    return StructTypes.describe(type.valueType());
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
    if (type instanceof FieldType.ListOf list) {
      return given instanceof ListType items && fits(items.element(), list.item());
    }
    if (type instanceof FieldType.RowOf row) {
      return given instanceof MapType || (given instanceof StructType struct && fits(struct, row));
    }
    return given.equals(type.valueType())
        || (given == Scalar.STRING && type instanceof FieldType.Ref)
        || (given == Scalar.INTEGER && type instanceof FieldType.Decimal)
        || (given == Scalar.DECIMAL && type instanceof FieldType.Whole);
  }

  private boolean fits(StructType struct, FieldType.RowOf row) {
    Map<String, ValueType> members = structs.membersOf(struct);
    return !StructTypes.isInstance(struct)
        && !struct.equals(FileValue.TYPE)
        && row.fields().keySet().containsAll(members.keySet())
        && row.fields().values().stream()
            .allMatch(
                input -> {
                  ValueType member = members.get(input.name());
                  return member == null ? !input.required() : fits(member, input.type());
                });
  }

  private void checkLiterals(ExpressionTree part, String subject, FieldType type) {
    if (part.form() == Form.CONDITIONAL) {
      part.operands().stream().skip(1).forEach(arm -> checkLiterals(arm, subject, type));
    } else if (type instanceof FieldType.ListOf list) {
      if (part.form() == Form.LIST) {
        part.operands().forEach(item -> checkLiterals(item, subject, list.item()));
      }
    } else if (type instanceof FieldType.Choice choice) {
      LiteralChecks.checkChoice(value, part, choice);
    } else if (part.form() == Form.LITERAL) {
      try {
        Object literal = part.constant();
        if (type instanceof FieldType.Whole && literal instanceof BigDecimal number) {
          FieldValues.read(type, Json.NODES.numberNode(number)); // Nobody writes 1.5 and means 2.
        }
        FieldValueConverter.convert(type, literal);
      } catch (InvalidValue invalid) {
        value.error(part.offset(), subject + " " + invalid.getMessage() + ".");
      }
    }
  }
}
