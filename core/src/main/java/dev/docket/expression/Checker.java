package dev.docket.expression;

import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;

import dev.cel.common.ast.CelExpr;
import dev.docket.expression.InvalidExpression.Fault;
import dev.docket.expression.Syntax.Form;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Type-checks one parsed expression and compiles it into terms. A part with an error becomes a
 * dynamic term, so that checking continues and each mistake is reported once.
 */
final class Checker {
  static final int MAX_DEPTH = 200;
  private static final int MAX_ORIGINS = 256;

  final Types types;
  final SourceText text;
  final boolean allowNext;
  private final Map<String, ValueType> variables;
  private final List<Local> locals = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private int depth;

  /** A macro's variable. Its slot is its index among those in scope. */
  record Local(String name, ValueType type, Reads reads) {}

  Checker(Types types, SourceText text, Map<String, ValueType> variables, boolean allowNext) {
    this.types = types;
    this.text = text;
    this.variables = variables;
    this.allowNext = allowNext;
  }

  Term checkWhole(CelExpr root) {
    Term term = check(root);
    if (!faults.isEmpty()) {
      faults.sort(Comparator.comparingInt(Fault::offset));
      throw new InvalidExpression(faults);
    }
    return term.spanning(text.whole());
  }

  /** Checks a node whose value is used whole, so that any path which it reads ends here. */
  Term check(CelExpr node) {
    Term term = checkTarget(node);
    return switch (node.getKind()) {
      case IDENT, SELECT -> term.told();
      default -> term;
    };
  }

  /** Checks a node from which a field is then selected. */
  Term checkTarget(CelExpr node) {
    requireSimple(++depth <= MAX_DEPTH, node);
    Term term =
        switch (node.getKind()) {
          case CONSTANT -> new Literals(this).scalar(node);
          case LIST -> new Literals(this).list(node);
          case MAP -> new Literals(this).map(node);
          case IDENT -> variable(node);
          case SELECT -> new Selections(this).field(node);
          case CALL -> call(node);
          default -> fault(node, "There are no message types; write a map, such as {'a': 1}");
        };
    depth--;
    requireSimple(
        term.reads().origins().size() <= MAX_ORIGINS && Types.depth(term.type()) <= Sizes.MAX_DEPTH,
        node);
    return term;
  }

  Term checkCondition(CelExpr node) {
    Term term = check(node);
    if (term.type() != BOOLEAN && term.type() != DYNAMIC) {
      fault(term.span(), "A condition must be a boolean, not " + types.describe(term.type()));
    }
    return term;
  }

  /** The slot that the variable of a macro at this node would take. */
  int nextSlot(CelExpr node) {
    requireSimple(locals.size() < Frame.MAX_LOCALS, node);
    return locals.size();
  }

  void enter(Local local) {
    locals.add(local);
  }

  void leave() {
    locals.remove(locals.size() - 1);
  }

  Term fault(CelExpr node, String message) {
    return fault(text.name(node), message);
  }

  Term fault(Span span, String message) {
    faults.add(new Fault(span.start(), message));
    return Term.literal(DYNAMIC, null, span);
  }

  Term unknown(CelExpr node, String message, String name, Collection<String> known) {
    Span span = text.name(node);
    faults.add(new Fault(span.start(), message, name, known.stream().sorted().toList()));
    return Term.literal(DYNAMIC, null, span);
  }

  private Term call(CelExpr node) {
    return switch (node.call().function()) {
      case "_&&_" -> new Logic(this).junction(node, Form.AND);
      case "_||_" -> new Logic(this).junction(node, Form.OR);
      case "_?_:_" -> new Logic(this).conditional(node);
      case "_[_]" -> new Selections(this).index(node);
      case "_==_", "_!=_" ->
          Selections.isNullTest(node)
              ? new Selections(this).nullTest(node).told()
              : new Calls(this).call(node);
      case "has" -> new Selections(this).has(node).told();
      default ->
          Macros.NAMES.contains(node.call().function())
              ? new Macros(this).macro(node).told()
              : new Calls(this).call(node);
    };
  }

  private Term variable(CelExpr node) {
    String name = node.ident().name();
    Span span = text.anchor(node);
    for (int index = locals.size() - 1; index >= 0; index--) {
      int slot = index;
      Local local = locals.get(slot);
      if (local.name().equals(name)) {
        return Term.of(local.type(), frame -> frame.local(slot), span, Form.OTHER, List.of())
            .reading(local.reads());
      }
    }
    ValueType type = variables.get(name);
    if (type == null) {
      Set<String> known = new TreeSet<>(variables.keySet());
      locals.forEach(local -> known.add(local.name()));
      return unknown(node, "There is no variable '" + name + "' here", name, known);
    }
    Term.Step read =
        frame -> {
          Object value = frame.scope.variable(name);
          if (value == null && type != DYNAMIC) {
            throw new ExpressionFailure(name + " is absent");
          }
          return Sizes.admit(value);
        };
    return new Term(type, read, span, Reads.variable(name), Form.PATH, List.of(), name);
  }

  private void requireSimple(boolean withinLimit, CelExpr node) {
    if (!withinLimit) {
      throw new InvalidExpression(
          List.of(new Fault(text.anchor(node).start(), "The expression is nested too deeply")));
    }
  }
}
