package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.LazyList;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.MapType;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.function.ValueComparison;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compiles field selection, presence tests and indexing: {@code a.b}, {@code has(a.b)} and {@code
 * a[b]}.
 */
record SelectionCompiler(TypeChecker checker) {
  /** Reads a field, and fails if it is absent. */
  private record Select(CompiledTerm target, String name, ValueType type, String source)
      implements CompiledTerm.Evaluator {
    @Override
    public @Nullable Object run(EvaluationFrame frame) {
      Object holder = target.evaluator().run(frame);
      Object value = read(holder, name, target, frame);
      if (value == null && !isKeyOf(holder)) {
        throw new ExpressionFailure(
            source + " is absent",
            isDeclared(),
            holder instanceof Struct struct && struct.isErased(name));
      }
      return type == ValueType.Scalar.DECIMAL ? TypeRules.widen(type, value) : value;
    }

    /** Null if the field is absent, or a declared one on the way to it is. */
    @Nullable Object find(EvaluationFrame frame) {
      Object holder = findHolder(frame);
      return holder == null ? null : read(holder, name, target, frame);
    }

    boolean isPresent(EvaluationFrame frame) {
      Object holder = findHolder(frame);
      return holder != null
          && (read(holder, name, target, frame) != null
              || (isKeyOf(holder) && frame.isAtLeast(LanguageVersion.V2)));
    }

    private @Nullable Object findHolder(EvaluationFrame frame) {
      if (target.evaluator() instanceof Select inner && inner.isDeclared()) {
        return inner.find(frame);
      }
      Object holder = target.evaluator().run(frame);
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

  CompiledTerm field(CelExpr node) {
    CompiledTerm target = checker.checkTarget(node.select().operand());
    String name = node.select().field();
    ValueType type = fieldType(node, target);
    Span span = checker.spans.around(node, List.of(target));
    CompiledTerm.Evaluator evaluator = new Select(target, name, type, span.text());
    ReadPaths reads = target.reads().select(name).as(type);
    return target.form() == Form.PATH
        ? new CompiledTerm(
            type, evaluator, span, reads, Form.PATH, List.of(), target.name() + "." + name)
        : new CompiledTerm(type, evaluator, span, reads, Form.OTHER, List.of(target), null);
  }

  CompiledTerm has(CelExpr node) {
    List<CelExpr> arguments = node.call().args();
    if (node.call().target().isPresent() || arguments.size() != 1 || !isField(arguments.get(0))) {
      return checker.error(node, "has() takes one field, as in has(self.name)");
    }
    CompiledTerm field = field(arguments.get(0));
    return presence(field, checker.spans.around(node, List.of(field)), Select::isPresent);
  }

  /** Whether an {@code ==} or a {@code !=} has a field on one side and null on the other. */
  static boolean isNullTest(CelExpr node) {
    List<CelExpr> sides = node.call().args();
    return sides.stream().anyMatch(SelectionCompiler::isField)
        && sides.stream()
            .anyMatch(
                side ->
                    side.getKind() == CelExpr.ExprKind.Kind.CONSTANT
                        && side.constant().getKind() == CelConstant.Kind.NULL_VALUE);
  }

  /** {@code a.b != null} is false for an absent field, which would fail if it were read. */
  CompiledTerm nullTest(CelExpr node) {
    List<CompiledTerm> sides = node.call().args().stream().map(checker::checkTarget).toList();
    Span span = checker.spans.around(node, sides);
    CompiledTerm field = sides.get(isField(node.call().args().get(0)) ? 0 : 1);
    CompiledTerm present = presence(field, span, (select, frame) -> select.find(frame) != null);
    if (node.call().function().equals("_!=_")) {
      return present;
    }
    CompiledTerm.Evaluator absent = frame -> Objects.equals(false, present.evaluator().run(frame));
    return CompiledTerm.of(BOOLEAN, absent, span, Form.NOT, List.of(present));
  }

  private static boolean isField(CelExpr node) {
    return node.getKind() == CelExpr.ExprKind.Kind.SELECT;
  }

  private static CompiledTerm presence(
      CompiledTerm field, Span span, BiPredicate<Select, EvaluationFrame> test) {
    var select = (Select) field.evaluator();
    return new CompiledTerm(
        BOOLEAN,
        frame -> test.test(select, frame),
        span,
        field.reads().as(BOOLEAN),
        field.form() == Form.PATH ? Form.HAS : Form.OTHER,
        field.operands(),
        field.name());
  }

  CompiledTerm index(CelExpr node) {
    CelExpr targetNode = node.call().args().get(0);
    CompiledTerm target = checker.check(targetNode);
    CompiledTerm key = checker.check(node.call().args().get(1));
    List<CompiledTerm> operands = List.of(target, key);
    Span span = checker.spans.around(node, operands);
    // The values of a table that is looked up on the spot mix as those of a list do.
    boolean table = targetNode.getKind() == CelExpr.ExprKind.Kind.MAP;
    ValueType element = elementType(node, target, key);
    ValueType type =
        table ? TypeRules.extracted(checker.types.common(LiteralCompiler.values(target))) : element;
    String absent = span.text() + " is absent";
    CompiledTerm.Evaluator evaluator =
        frame -> {
          Object holder = target.evaluator().run(frame);
          Object index = ValueLimits.charge(key.evaluator().run(frame), frame.budget);
          Object value = element(holder, index, absent, frame);
          return table ? TypeRules.widen(type, value) : value;
        };
    return CompiledTerm.of(type, evaluator, span, Form.OTHER, operands)
        .withReads(ReadPaths.of(operands).withOriginsOf(target.reads().element()))
        .observed();
  }

  private ValueType fieldType(CelExpr node, CompiledTerm target) {
    String name = node.select().field();
    if (target.type() instanceof StructType struct) {
      Map<String, ValueType> fields = checker.types.fields(struct);
      ValueType type = fields.get(name);
      String message = target.source() + " has no field '" + name + "'";
      return type != null
          ? type
          : checker.reportUnknown(node, message, name, fields.keySet()).type();
    }
    if (target.type() instanceof MapType map) {
      return TypeRules.extracted(map.value());
    }
    if (target.type() != DYNAMIC) {
      String hint =
          target.type() instanceof ListType
              ? "; read its elements' with map(each, each." + name + ")"
              : "";
      checker.error(node, described(target) + " has no fields" + hint);
    }
    return DYNAMIC;
  }

  private ValueType elementType(CelExpr node, CompiledTerm target, CompiledTerm key) {
    if (target.type() instanceof ListType list) {
      requireKey(key, INTEGER, "A list's index must be an integer");
      return TypeRules.extracted(list.element());
    }
    if (target.type() instanceof MapType map) {
      requireKey(key, STRING, "This map's keys are strings");
      return TypeRules.extracted(map.value());
    }
    if (target.type() != DYNAMIC) {
      checker.error(node, described(target) + " is neither a list nor a map");
    }
    return DYNAMIC;
  }

  private void requireKey(CompiledTerm key, ValueType expected, String rule) {
    if (key.type() != expected && key.type() != DYNAMIC) {
      checker.error(key.span(), rule + ", not " + checker.types.describe(key.type()));
    }
  }

  private String described(CompiledTerm term) {
    return term.source() + " (" + checker.types.describe(term.type()) + ")";
  }

  /** A struct of dynamic type is not read, because nothing has checked that it has such a field. */
  private static @Nullable Object read(
      @Nullable Object holder, String name, CompiledTerm target, EvaluationFrame frame) {
    frame.budget.spend(1);
    if (holder instanceof Struct struct && target.type() instanceof StructType) {
      return ValueLimits.normalizeNumber(struct.field(name));
    }
    if (holder instanceof Map<?, ?> map) {
      return ValueLimits.normalizeNumber(map.get(name));
    }
    throw new ExpressionFailure(
        target.source() + (holder == null ? " is absent" : " is not known to have fields"));
  }

  private static @Nullable Object element(
      @Nullable Object holder, @Nullable Object key, String absent, EvaluationFrame frame) {
    if (holder instanceof List<?> list
        && key instanceof Long index
        && index >= 0
        && index < Integer.MAX_VALUE
        && index < LazyList.sizeUpTo(list, index + 1)) {
      return ValueLimits.normalizeNumber(list.get(index.intValue()));
    }
    if (holder instanceof Map<?, ?> map) {
      Object held = ValueComparison.findKey(map, key, frame);
      if (held != null) {
        return ValueLimits.normalizeNumber(map.get(held));
      }
    }
    throw new ExpressionFailure(absent);
  }
}
