package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.INTEGER;
import static dev.docket.expression.ValueType.Scalar.NULL;
import static dev.docket.expression.ValueType.Scalar.STRING;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.docket.expression.Syntax.Form;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles scalar, list and map literals. */
record Literals(Checker checker) {
  Term scalar(CelExpr node) {
    CelConstant constant = node.constant();
    Span span = checker.text.anchor(node);
    return switch (constant.getKind()) {
      case NULL_VALUE -> Term.literal(NULL, null, span);
      case BOOLEAN_VALUE -> Term.literal(BOOLEAN, constant.booleanValue(), span);
      case STRING_VALUE -> Term.literal(STRING, constant.stringValue(), span);
      case INT64_VALUE ->
          Term.literal(
              INTEGER,
              constant.int64Value(),
              constant.int64Value() < 0 ? checker.text.signed(node) : span);
      case DOUBLE_VALUE -> decimal(node, Math.copySign(1, constant.doubleValue()) < 0);
      case UINT64_VALUE -> checker.fault(span, "There are no unsigned integers; leave out the u");
      default -> checker.fault(span, "There are no bytes; write a string");
    };
  }

  /** The parser's double gives the sign alone: the digits come from the source. */
  private Term decimal(CelExpr node, boolean negative) {
    Span digits = checker.text.anchor(node);
    try {
      return Term.literal(
          DECIMAL,
          NumberFunctions.parse((negative ? "-" : "") + digits.text()),
          negative ? checker.text.signed(node) : digits);
    } catch (ExpressionFailure tooLong) {
      return checker.fault(digits, "A decimal has at most " + Sizes.MAX_DIGITS + " digits");
    }
  }

  Term list(CelExpr node) {
    List<Term> elements = node.list().elements().stream().map(checker::check).toList();
    ValueType element = checker.types.common(elements);
    Term.Step step =
        frame -> {
          List<@Nullable Object> values = new ArrayList<>(elements.size());
          for (Term term : elements) {
            values.add(Types.widen(element, Sizes.paid(term.step().run(frame), frame.fuel)));
          }
          return Collections.unmodifiableList(values);
        };
    Span span = checker.text.around(node, elements);
    return Term.of(new ValueType.ListType(element), step, span, Form.LIST, elements)
        .reading(Reads.of(elements).wrapped());
  }

  /** A map with keys other than text has no static type, but serves as a table to look up in. */
  Term map(CelExpr node) {
    List<Term> keys = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    ValueType value = NULL;
    for (CelExpr.CelMap.Entry entry : node.map().entries()) {
      keys.add(key(entry.key(), seen));
      Term member = checker.check(entry.value());
      values.add(member);
      value = Types.unchanged(value, member.type());
    }
    boolean textual = keys.stream().allMatch(key -> key.type() == STRING);
    List<Term> operands = new ArrayList<>(keys);
    operands.addAll(values);
    return Term.of(
            textual ? new ValueType.MapType(value) : DYNAMIC,
            frame -> build(keys, values, frame),
            checker.text.around(node, operands),
            Form.OTHER,
            operands)
        .reading(Reads.of(operands).valuedAs(Reads.of(values).wrapped()));
  }

  /** The values of a map literal's term, whose operands are its keys and then its values. */
  static List<Term> values(Term map) {
    return map.operands().subList(map.operands().size() / 2, map.operands().size());
  }

  private Term key(CelExpr node, Set<Object> seen) {
    Term key = checker.check(node);
    Object constant = key.constant();
    if (!List.of(STRING, INTEGER, BOOLEAN, DYNAMIC).contains(key.type())) {
      checker.fault(key.span(), "A map's key must be a string, an integer or a boolean");
    } else if (constant != null && !seen.add(constant)) {
      checker.fault(key.span(), "The map already has the key " + key.source());
    }
    return key;
  }

  private static Map<Object, @Nullable Object> build(
      List<Term> keys, List<Term> values, Frame frame) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int index = 0; index < keys.size(); index++) {
      Object key = Sizes.paid(keys.get(index).step().run(frame), frame.fuel);
      if (!(key instanceof String || key instanceof Long || key instanceof Boolean)) {
        throw new ExpressionFailure("a map's key must be a string, an integer or a boolean");
      }
      if (map.containsKey(key)) {
        throw new ExpressionFailure("a map has the same key twice");
      }
      map.put(key, Sizes.paid(values.get(index).step().run(frame), frame.fuel));
    }
    return Collections.unmodifiableMap(map);
  }
}
