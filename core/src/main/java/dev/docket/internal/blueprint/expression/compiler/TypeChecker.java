package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException.CompileError;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Type-checks one parsed expression and compiles it into terms. A part with an error becomes a
 * dynamic term, so that checking continues and each mistake is reported once.
 */
final class TypeChecker {
  static final int MAX_DEPTH = 200;
  private static final int MAX_ORIGINS = 256;

  final TypeRules types;
  final SpanFinder spans;
  final FunctionTable functions;
  final FunctionBodies bodies;
  final Environment environment;
  private final List<Local> locals = new ArrayList<>();
  private final List<CompileError> errors = new ArrayList<>();
  private int depth;
  private int parameters;

  /**
   * A function's parameter or a macro's variable. Its slot is its index among those in scope.
   *
   * @param substitute the term that stands in its place, if any does
   */
  record Local(String name, ValueType type, ReadPaths reads, @Nullable CompiledTerm substitute) {
    Local(String name, ValueType type, ReadPaths reads) {
      this(name, type, reads, null);
    }
  }

  TypeChecker(
      TypeRules types,
      FunctionTable functions,
      FunctionBodies bodies,
      SpanFinder spans,
      Environment environment) {
    this.types = types;
    this.spans = spans;
    this.functions = functions;
    this.bodies = bodies;
    this.environment = environment;
  }

  /** A checker for the body of a function that is called from here. */
  TypeChecker inside(DeclaredFunction function, SpanFinder body, List<Local> arguments) {
    var inner = new TypeChecker(types, functions, bodies, body, environment.inside(function));
    inner.depth = depth;
    inner.parameters = arguments.size();
    inner.locals.addAll(arguments);
    return inner;
  }

  /** The name before a call's dot, unless it is a parameter or a macro's variable. */
  @Nullable String prefix(CelExpr call) {
    return call.call()
        .target()
        .filter(target -> target.getKind() == CelExpr.ExprKind.Kind.IDENT)
        .map(target -> target.ident().name())
        .filter(name -> locals.stream().noneMatch(local -> local.name().equals(name)))
        .orElse(null);
  }

  /** Whether a call follows a name that is no variable, and so a module's or a library's. */
  boolean isNamespaced(CelExpr call) {
    String prefix = prefix(call);
    return prefix != null && !environment.variables().containsKey(prefix);
  }

  CompiledTerm checkWhole(CelExpr root) {
    CompiledTerm term = check(root);
    if (!errors.isEmpty()) {
      errors.sort(Comparator.comparingInt(CompileError::offset));
      throw new InvalidExpressionException(errors);
    }
    return term.withSpan(spans.whole());
  }

  /** Checks a node whose value is used whole, so that any path which it reads ends here. */
  CompiledTerm check(CelExpr node) {
    CompiledTerm term = checkTarget(node);
    return switch (node.getKind()) {
      case IDENT, SELECT -> term.observed();
      default -> term;
    };
  }

  /** Checks a node from which a field is then selected. */
  CompiledTerm checkTarget(CelExpr node) {
    requireWithinNestingLimit(++depth <= MAX_DEPTH, node);
    CompiledTerm term =
        switch (node.getKind()) {
          case CONSTANT -> new LiteralCompiler(this).scalar(node);
          case LIST -> new LiteralCompiler(this).list(node);
          case MAP -> new LiteralCompiler(this).map(node);
          case IDENT -> variable(node);
          case SELECT -> new SelectionCompiler(this).field(node);
          case CALL -> call(node);
          default -> error(node, "There are no message types; write a map, such as {'a': 1}");
        };
    depth--;
    requireWithinNestingLimit(
        term.reads().origins().size() <= MAX_ORIGINS
            && TypeRules.depth(term.type()) <= ValueLimits.MAX_DEPTH,
        node);
    return term;
  }

  CompiledTerm checkCondition(CelExpr node) {
    CompiledTerm term = check(node);
    if (term.type() != BOOLEAN && term.type() != DYNAMIC) {
      error(term.span(), "A condition must be a boolean, not " + types.describe(term.type()));
    }
    return term;
  }

  /** The slot that the variable of a macro at this node would take. */
  int nextSlot(CelExpr node) {
    requireWithinNestingLimit(locals.size() - parameters < EvaluationFrame.MAX_LOCALS, node);
    return locals.size();
  }

  void enter(Local local) {
    locals.add(local);
  }

  void leave() {
    locals.remove(locals.size() - 1);
  }

  CompiledTerm error(CelExpr node, String message) {
    return error(spans.name(node), message);
  }

  CompiledTerm error(Span span, String message) {
    errors.add(new CompileError(span.start(), message));
    return CompiledTerm.literal(DYNAMIC, null, span);
  }

  CompiledTerm reportUnknown(CelExpr node, String message, String name, Collection<String> known) {
    Span span = spans.name(node);
    errors.add(new CompileError(span.start(), message, name, known.stream().sorted().toList()));
    return CompiledTerm.literal(DYNAMIC, null, span);
  }

  /** Reports at a call that the function's body does not compile here. */
  CompiledTerm errorInBody(CelExpr node, DeclaredFunction function, CompileError error) {
    Span span = spans.name(node);
    errors.add(
        new CompileError(
            span.start(), error.message(), error.name(), error.candidates(), function));
    return CompiledTerm.literal(DYNAMIC, null, span);
  }

  /** A program's function comes first, so that no later built-in one changes what a call means. */
  private CompiledTerm call(CelExpr node) {
    CompiledTerm declared = new FunctionCallCompiler(this).call(node);
    if (declared != null) {
      return declared;
    }
    return switch (node.call().function()) {
      case "_&&_" -> new LogicCompiler(this).junction(node, Form.AND);
      case "_||_" -> new LogicCompiler(this).junction(node, Form.OR);
      case "_?_:_" -> new LogicCompiler(this).conditional(node);
      case "_[_]" -> new SelectionCompiler(this).index(node);
      case "_==_", "_!=_" ->
          SelectionCompiler.isNullTest(node)
              ? new SelectionCompiler(this).nullTest(node).observed()
              : new CallCompiler(this).call(node);
      case "has" -> new SelectionCompiler(this).has(node).observed();
      case "found", "lookup" -> new LookupCompiler(this).call(node).observed();
      default ->
          MacroCompiler.NAMES.contains(node.call().function())
              ? new MacroCompiler(this).macro(node).observed()
              : new CallCompiler(this).call(node);
    };
  }

  private CompiledTerm variable(CelExpr node) {
    String name = node.ident().name();
    Span span = spans.anchor(node);
    for (int index = locals.size() - 1; index >= 0; index--) {
      int slot = index;
      Local local = locals.get(slot);
      if (local.name().equals(name) && local.substitute() != null) {
        return local.substitute().withSpan(span);
      }
      if (local.name().equals(name)) {
        return CompiledTerm.of(local.type(), frame -> frame.local(slot), span, Form.PATH, List.of())
            .withName(name)
            .withReads(local.reads());
      }
    }
    ValueType type = environment.variables().get(name);
    if (type == null) {
      Set<String> known = new TreeSet<>(environment.variables().keySet());
      locals.forEach(local -> known.add(local.name()));
      return reportUnknown(node, "There is no variable '" + name + "' here", name, known);
    }
    CompiledTerm.Evaluator read =
        frame -> {
          Object value = frame.scope.variable(name);
          if (value == null && type != DYNAMIC) {
            throw new ExpressionFailure(name + " is absent");
          }
          return ValueLimits.normalizeNumber(value);
        };
    return new CompiledTerm(type, read, span, ReadPaths.variable(name), Form.PATH, List.of(), name);
  }

  private void requireWithinNestingLimit(boolean withinLimit, CelExpr node) {
    if (!withinLimit) {
      throw new InvalidExpressionException(
          List.of(
              new CompileError(spans.anchor(node).start(), "The expression is nested too deeply")));
    }
  }
}
