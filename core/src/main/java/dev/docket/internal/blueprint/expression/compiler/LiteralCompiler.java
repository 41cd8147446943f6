package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.NULL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.function.NumberFunctions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles scalar, list and map literals. */
record LiteralCompiler(TypeChecker checker) {
  CompiledTerm scalar(CelExpr node) {
    CelConstant constant = node.constant();
    Span span = checker.spans.anchor(node);
    return switch (constant.getKind()) {
      case NULL_VALUE -> CompiledTerm.literal(NULL, null, span);
      case BOOLEAN_VALUE -> CompiledTerm.literal(BOOLEAN, constant.booleanValue(), span);
      case STRING_VALUE -> CompiledTerm.literal(STRING, constant.stringValue(), span);
      case INT64_VALUE ->
          CompiledTerm.literal(
              INTEGER,
              constant.int64Value(),
              constant.int64Value() < 0 ? checker.spans.signed(node) : span);
      case DOUBLE_VALUE -> decimal(node, Math.copySign(1, constant.doubleValue()) < 0);
      case UINT64_VALUE -> checker.error(span, "There are no unsigned integers; leave out the u");
      default -> checker.error(span, "There are no bytes; write a string");
    };
  }

  /** The parser's double gives the sign alone: the digits come from the source. */
  private CompiledTerm decimal(CelExpr node, boolean negative) {
    Span digits = checker.spans.anchor(node);
    try {
      return CompiledTerm.literal(
          DECIMAL,
          NumberFunctions.parse((negative ? "-" : "") + digits.text()),
          negative ? checker.spans.signed(node) : digits);
    } catch (ExpressionFailure tooLong) {
      return checker.error(digits, "A decimal has at most " + ValueLimits.MAX_DIGITS + " digits");
    }
  }

  CompiledTerm list(CelExpr node) {
    return list(node, node.list().elements().stream().map(checker::check).toList());
  }

  CompiledTerm list(CelExpr node, List<CompiledTerm> elements) {
    ValueType element = checker.types.common(elements);
    CompiledTerm.Evaluator evaluator =
        frame -> {
          List<@Nullable Object> values = new ArrayList<>(elements.size());
          for (CompiledTerm term : elements) {
            Object value = ValueLimits.charge(term.evaluator().run(frame), frame.budget);
            values.add(TypeRules.widen(element, value));
          }
          return Collections.unmodifiableList(values);
        };
    Span span = checker.spans.around(node, elements);
    return CompiledTerm.of(new ValueType.ListType(element), evaluator, span, Form.LIST, elements)
        .withReads(ReadPaths.of(elements).wrapped());
  }

  /** A map with keys other than text has no static type, but serves as a table to look up in. */
  CompiledTerm map(CelExpr node) {
    List<CompiledTerm> keys = new ArrayList<>();
    List<CompiledTerm> values = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    ValueType value = NULL;
    for (CelExpr.CelMap.Entry entry : node.map().entries()) {
      keys.add(key(entry.key(), seen));
      CompiledTerm member = checker.check(entry.value());
      values.add(member);
      value = TypeRules.commonWithoutConversion(value, member.type());
    }
    boolean textual = keys.stream().allMatch(key -> key.type() == STRING);
    List<CompiledTerm> operands = new ArrayList<>(keys);
    operands.addAll(values);
    return CompiledTerm.of(
            textual ? new ValueType.MapType(value) : DYNAMIC,
            frame -> build(keys, values, frame),
            checker.spans.around(node, operands),
            Form.OTHER,
            operands)
        .withReads(ReadPaths.of(operands).withOriginsOf(ReadPaths.of(values).wrapped()));
  }

  /** The values of a map literal's term, whose operands are its keys and then its values. */
  static List<CompiledTerm> values(CompiledTerm map) {
    return map.operands().subList(map.operands().size() / 2, map.operands().size());
  }

  private CompiledTerm key(CelExpr node, Set<Object> seen) {
    CompiledTerm key = checker.check(node);
    Object constant = key.constant();
    if (!List.of(STRING, INTEGER, BOOLEAN, DYNAMIC).contains(key.type())) {
      checker.error(key.span(), "A map's key must be a string, an integer or a boolean");
    } else if (constant != null && !seen.add(constant)) {
      checker.error(key.span(), "The map already has the key " + key.source());
    }
    return key;
  }

  private static Map<Object, @Nullable Object> build(
      List<CompiledTerm> keys, List<CompiledTerm> values, EvaluationFrame frame) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int index = 0; index < keys.size(); index++) {
      Object key = ValueLimits.charge(keys.get(index).evaluator().run(frame), frame.budget);
      if (!(key instanceof String || key instanceof Long || key instanceof Boolean)) {
        throw new ExpressionFailure("a map's key must be a string, an integer or a boolean");
      }
      if (map.containsKey(key)) {
        throw new ExpressionFailure("a map has the same key twice");
      }
      map.put(key, ValueLimits.charge(values.get(index).evaluator().run(frame), frame.budget));
    }
    return Collections.unmodifiableMap(map);
  }
}
