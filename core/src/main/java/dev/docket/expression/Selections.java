package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.INTEGER;
import static dev.docket.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import dev.docket.expression.ValueType.ListType;
import dev.docket.expression.ValueType.MapType;
import dev.docket.expression.ValueType.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compiles field selection, presence tests and indexing: {@code a.b}, {@code has(a.b)} and {@code
 * a[b]}.
 */
record Selections(Checker checker) {
  /** Reads a field, and fails if it is absent. */
  private record Select(Term target, String name, ValueType type, String source)
      implements Term.Step {
    @Override
    public @Nullable Object run(Frame frame) {
      Object holder = target.step().run(frame);
      Object value = read(holder, name, target, frame);
      if (value == null && !isKeyOf(holder)) {
        throw new ExpressionFailure(source + " is absent", isDeclared());
      }
      return type == ValueType.Scalar.DECIMAL ? Types.widen(type, value) : value;
    }

    /** Null if the field is absent, or a declared one on the way to it is. */
    @Nullable Object find(Frame frame) {
      Object holder = findHolder(frame);
      return holder == null ? null : read(holder, name, target, frame);
    }

    boolean isPresent(Frame frame) {
      Object holder = findHolder(frame);
      return holder != null
          && (read(holder, name, target, frame) != null
              || (isKeyOf(holder) && frame.follows(LanguageVersion.V2)));
    }

    private @Nullable Object findHolder(Frame frame) {
      if (target.step() instanceof Select inner && inner.isDeclared()) {
        return inner.find(frame);
      }
      Object holder = target.step().run(frame);
      return holder != null ? holder : read(null, name, target, frame); // Fails, at a read's cost.
    }

    /** A null that a map really holds, as JSON may, is a value. A declared field's is not. */
    private boolean isKeyOf(@Nullable Object holder) {
      return !isDeclared() && holder instanceof Map<?, ?> map && map.containsKey(name);
    }

    private boolean isDeclared() {
      return target.type() instanceof StructType;
    }
  }

  Term field(CelExpr node) {
    Term target = checker.checkTarget(node.select().operand());
    String name = node.select().field();
    ValueType type = fieldType(node, target);
    Span span = checker.text.around(node, List.of(target));
    Term.Step step = new Select(target, name, type, span.text());
    Reads reads = target.reads().select(name).as(type);
    return target.form() == Form.PATH
        ? new Term(type, step, span, reads, Form.PATH, List.of(), target.path() + "." + name)
        : new Term(type, step, span, reads, Form.OTHER, List.of(target), null);
  }

  Term has(CelExpr node) {
    List<CelExpr> arguments = node.call().args();
    if (node.call().target().isPresent() || arguments.size() != 1 || !isField(arguments.get(0))) {
      return checker.fault(node, "has() takes one field, as in has(self.name)");
    }
    Term field = field(arguments.get(0));
    return presence(field, checker.text.around(node, List.of(field)), Select::isPresent);
  }

  /** Whether an {@code ==} or a {@code !=} has a field on one side and null on the other. */
  static boolean isNullTest(CelExpr node) {
    List<CelExpr> sides = node.call().args();
    return sides.stream().anyMatch(Selections::isField)
        && sides.stream()
            .anyMatch(
                side ->
                    side.getKind() == CelExpr.ExprKind.Kind.CONSTANT
                        && side.constant().getKind() == CelConstant.Kind.NULL_VALUE);
  }

  /** {@code a.b != null} is false for an absent field, which would fail if it were read. */
  Term nullTest(CelExpr node) {
    List<Term> sides = node.call().args().stream().map(checker::checkTarget).toList();
    Span span = checker.text.around(node, sides);
    Term present =
        presence(
            sides.get(isField(node.call().args().get(0)) ? 0 : 1),
            span,
            (select, frame) -> select.find(frame) != null);
    if (node.call().function().equals("_!=_")) {
      return present;
    }
    Term.Step absent = frame -> Objects.equals(false, present.step().run(frame));
    return Term.of(BOOLEAN, absent, span, Form.NOT, List.of(present));
  }

  private static boolean isField(CelExpr node) {
    return node.getKind() == CelExpr.ExprKind.Kind.SELECT;
  }

  private static Term presence(Term field, Span span, BiPredicate<Select, Frame> test) {
    var select = (Select) field.step();
    return new Term(
        BOOLEAN,
        frame -> test.test(select, frame),
        span,
        field.reads().as(BOOLEAN),
        field.form() == Form.PATH ? Form.HAS : Form.OTHER,
        field.operands(),
        field.path());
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
          Object value =
              element(holder, Sizes.paid(key.step().run(frame), frame.fuel), absent, frame);
          return table ? Types.widen(type, value) : value;
        };
    return Term.of(type, step, span, Form.OTHER, operands)
        .reading(Reads.of(operands).valuedAs(target.reads().element()))
        .told();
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

  /** A struct of dynamic type is not read, because nothing has checked that it has such a field. */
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
      @Nullable Object holder, @Nullable Object key, String absent, Frame frame) {
    if (holder instanceof List<?> list
        && key instanceof Long index
        && index >= 0
        && index < list.size()) {
      return Sizes.admit(list.get(index.intValue()));
    }
    if (holder instanceof Map<?, ?> map) {
      Object held = Comparison.heldKey(map, key, frame);
      if (held != null) {
        return Sizes.admit(map.get(held));
      }
    }
    throw new ExpressionFailure(absent);
  }
}
