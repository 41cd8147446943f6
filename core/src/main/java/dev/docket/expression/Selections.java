package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.INTEGER;
import static dev.docket.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import dev.docket.expression.ValueType.ListType;
import dev.docket.expression.ValueType.MapType;
import dev.docket.expression.ValueType.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads of a part of a value: {@code a.b}, {@code has(a.b)} and {@code a[b]}. */
record Selections(Checker checker) {
  Term field(CelExpr node) {
    Term target = checker.checkTarget(node.select().operand());
    String name = node.select().field();
    ValueType type = fieldType(node, target);
    Span span = checker.text.around(node, List.of(target));
    String absent = span.text() + " is absent";
    boolean declared = target.type() instanceof StructType;
    Term.Step step =
        frame -> {
          Object holder = target.step().run(frame);
          Object value = read(holder, name, target, frame);
          // A null that a map really holds, as JSON may, is a value. A declared field's is not.
          if (value == null
              && (declared || !(holder instanceof Map<?, ?> map && map.containsKey(name)))) {
            throw new ExpressionFailure(absent);
          }
          return type == ValueType.Scalar.DECIMAL ? Types.widen(type, value) : value;
        };
    return selection(type, step, span, Form.PATH, target, name);
  }

  Term has(CelExpr node) {
    List<CelExpr> arguments = node.call().args();
    if (node.call().target().isPresent()
        || arguments.size() != 1
        || arguments.get(0).getKind() != CelExpr.ExprKind.Kind.SELECT) {
      return checker.fault(node, "has() takes one field, as in has(self.name)");
    }
    CelExpr selection = arguments.get(0);
    Term target = checker.checkTarget(selection.select().operand());
    String name = selection.select().field();
    fieldType(selection, target);
    return selection(
        BOOLEAN,
        frame -> read(target.step().run(frame), name, target, frame) != null,
        checker.text.around(node, List.of(target)),
        Form.HAS,
        target,
        name);
  }

  Term index(CelExpr node) {
    CelExpr targetNode = node.call().args().get(0);
    Term target = checker.check(targetNode);
    Term key = checker.check(node.call().args().get(1));
    List<Term> operands = List.of(target, key);
    Span span = checker.text.around(node, operands);
    // The values of a table that is looked up on the spot mix as those of a list do.
    boolean table = targetNode.getKind() == CelExpr.ExprKind.Kind.MAP;
    ValueType element = elementType(node, target, key);
    ValueType type = table ? Types.taken(checker.types.common(Literals.values(target))) : element;
    String absent = span.text() + " is absent";
    Term.Step step =
        frame -> {
          Object holder = target.step().run(frame);
          Object value = element(holder, Sizes.paid(key.step().run(frame), frame.fuel), absent);
          return table ? Types.widen(type, value) : value;
        };
    return Term.of(type, step, span, Form.OTHER, operands)
        .reading(Reads.of(operands).valuedAs(target.reads().element()))
        .told();
  }

  private static Term selection(
      ValueType type, Term.Step step, Span span, Form form, Term target, String name) {
    Reads reads = target.reads().select(name).as(type);
    return target.form() == Form.PATH
        ? new Term(type, step, span, reads, form, List.of(), target.path() + "." + name)
        : new Term(type, step, span, reads, Form.OTHER, List.of(target), null);
  }

  private ValueType fieldType(CelExpr node, Term target) {
    String name = node.select().field();
    if (target.type() instanceof StructType struct) {
      Map<String, ValueType> fields = checker.types.fields(struct);
      ValueType type = fields.get(name);
      String message = target.source() + " has no field '" + name + "'";
      return type != null ? type : checker.unknown(node, message, name, fields.keySet()).type();
    }
    if (target.type() instanceof MapType map) {
      return Types.taken(map.value());
    }
    if (target.type() != DYNAMIC) {
      String hint =
          target.type() instanceof ListType
              ? "; read its elements' with map(each, each." + name + ")"
              : "";
      checker.fault(node, described(target) + " has no fields" + hint);
    }
    return DYNAMIC;
  }

  private ValueType elementType(CelExpr node, Term target, Term key) {
    if (target.type() instanceof ListType list) {
      requireKey(key, INTEGER, "A list's index must be an integer");
      return Types.taken(list.element());
    }
    if (target.type() instanceof MapType map) {
      requireKey(key, STRING, "This map's keys are strings");
      return Types.taken(map.value());
    }
    if (target.type() != DYNAMIC) {
      checker.fault(node, described(target) + " is neither a list nor a map");
    }
    return DYNAMIC;
  }

  private void requireKey(Term key, ValueType expected, String rule) {
    if (key.type() != expected && key.type() != DYNAMIC) {
      checker.fault(key.span(), rule + ", not " + checker.types.describe(key.type()));
    }
  }

  private String described(Term term) {
    return term.source() + " (" + checker.types.describe(term.type()) + ")";
  }

  /** A struct whose type was lost is not read: nothing has checked that it has such a field. */
  private static @Nullable Object read(
      @Nullable Object holder, String name, Term target, Frame frame) {
    frame.fuel.burn(1);
    if (holder instanceof Struct struct && target.type() instanceof StructType) {
      return Sizes.admit(struct.field(name));
    }
    if (holder instanceof Map<?, ?> map) {
      return Sizes.admit(map.get(name));
    }
    throw new ExpressionFailure(
        target.source() + (holder == null ? " is absent" : " is not known to have fields"));
  }

  private static @Nullable Object element(
      @Nullable Object holder, @Nullable Object key, String absent) {
    if (holder instanceof List<?> list
        && key instanceof Long index
        && index >= 0
        && index < list.size()) {
      return Sizes.admit(list.get(index.intValue()));
    }
    if (holder instanceof Map<?, ?> map && Comparison.hasKey(map, key)) {
      return Sizes.admit(map.get(key));
    }
    throw new ExpressionFailure(absent);
  }
}
