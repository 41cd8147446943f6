package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static java.util.Objects.requireNonNull;

import dev.cel.common.ast.CelExpr;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.DeclaredFunction.Parameter;
import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles calls of a program's own functions. The body is compiled anew at each call, so that the
 * call's paths hold all that the body reads through its arguments.
 */
record FunctionCallCompiler(TypeChecker checker) {
  /** The call, or null if the program declares no such function. */
  @Nullable CompiledTerm call(CelExpr node) {
    String name = node.call().function();
    String prefix = checker.prefix(node);
    DeclaredFunction function = prefix == null ? null : checker.functions.find(prefix, name);
    if (function != null) {
      return call(
          node,
          function,
          node.call().args(),
          checker.spans.anchor(node.call().target().orElseThrow()));
    }
    function = checker.functions.find(checker.environment.module(), name);
    return function == null || checker.isNamespaced(node)
        ? null
        : call(
            node,
            function,
            Stream.concat(node.call().target().stream(), node.call().args().stream()).toList(),
            checker.spans.name(node));
  }

  private CompiledTerm call(
      CelExpr node, DeclaredFunction function, List<CelExpr> written, Span start) {
    List<CompiledTerm> arguments = written.stream().map(checker::check).toList();
    Span span = checker.spans.around(node, arguments).from(start);
    ValueType type = function.returns().valueType();
    if (!fit(node, function, arguments)) {
      return CompiledTerm.of(type, frame -> null, span, Form.OTHER, arguments);
    }
    arguments = withMembersRead(function, arguments);
    if (function.binding() != null) {
      return term(
          new CallEvaluator(
              function, arguments, adapterCall(function, span), conforms -> List.of()),
          span);
    }
    return expand(node, function, arguments, span);
  }

  /** Fitting a row to its type reads each declared member, whatever the body then reads. */
  private List<CompiledTerm> withMembersRead(
      DeclaredFunction function, List<CompiledTerm> arguments) {
    List<CompiledTerm> read = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      CompiledTerm argument = arguments.get(read.size());
      read.add(
          argument.withReads(
              argument.reads().and(members(parameter.type().valueType(), argument.reads()))));
    }
    return read;
  }

  private List<String> members(ValueType type, ReadPaths value) {
    if (type instanceof ValueType.ListType list) {
      return members(list.element(), value.element());
    }
    List<String> paths = new ArrayList<>();
    if (type instanceof ValueType.StructType row && !checker.types.isInstance(row)) {
      checker
          .types
          .fields(row)
          .forEach(
              (name, member) -> {
                paths.addAll(value.select(name).open());
                paths.addAll(members(member, value.select(name)));
              });
    }
    return paths;
  }

  /** Stands as the body of a bound function: it reads every parameter, and asks the scope. */
  private static CompiledTerm adapterCall(DeclaredFunction function, Span span) {
    List<CompiledTerm> parameters = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      int slot = parameters.size();
      parameters.add(
          CompiledTerm.of(
                  parameter.type().valueType(),
                  frame -> frame.local(slot),
                  span,
                  Form.PATH,
                  List.of())
              .withName(parameter.name())
              .withReads(ReadPaths.NONE.bound(slot)));
    }
    CompiledTerm.Evaluator evaluator =
        frame -> {
          Map<String, Object> arguments = new LinkedHashMap<>();
          for (CompiledTerm parameter : parameters) {
            Object value = parameter.evaluator().run(frame);
            if (value != null) {
              arguments.put(requireNonNull(parameter.name()), value);
            }
          }
          return frame.scope.answer(function, arguments);
        };
    return CompiledTerm.of(function.returns().valueType(), evaluator, span, Form.OTHER, parameters);
  }

  private CompiledTerm expand(
      CelExpr node, DeclaredFunction function, List<CompiledTerm> arguments, Span span) {
    ValueType type = function.returns().valueType();
    if (function.body() == null) {
      return term(
          new CallEvaluator(
              function, arguments, CompiledTerm.literal(type, null, span), conforms -> List.of()),
          span);
    }
    FunctionBodies.Parsed parsed;
    CompiledTerm body;
    try {
      parsed = checker.bodies.expand(function.body());
      body = body(function, parsed, arguments, false);
    } catch (InvalidExpressionException invalid) {
      return checker.errorInBody(node, function, invalid.errors().get(0));
    }
    return term(
        new CallEvaluator(
            function, arguments, body, conforms -> inline(function, parsed, arguments, conforms)),
        span);
  }

  private static CompiledTerm term(CallEvaluator call, Span span) {
    List<CompiledTerm> operands =
        Stream.concat(call.arguments().stream(), Stream.of(call.body())).toList();
    return CompiledTerm.of(call.function().returns().valueType(), call, span, Form.CALL, operands)
        .withReads(ReadPaths.ofCall(call.arguments(), call.body().reads()))
        .observed();
  }

  private boolean fit(CelExpr node, DeclaredFunction function, List<CompiledTerm> arguments) {
    List<Parameter> parameters = function.parameters();
    if (arguments.size() != parameters.size()) {
      String names = parameters.stream().map(Parameter::name).collect(Collectors.joining(", "));
      checker.error(
          node,
          "%s takes (%s), but is given %s"
              .formatted(
                  function,
                  names,
                  arguments.size() == 1 ? "1 argument" : arguments.size() + " arguments"));
      return false;
    }
    boolean fit = true;
    for (int index = 0; index < parameters.size(); index++) {
      ValueType declared = parameters.get(index).type().valueType();
      CompiledTerm given = arguments.get(index);
      if (!checker.types.fits(given.type(), declared)) {
        fit = false;
        checker.error(
            given.span(),
            "'%s' of %s takes %s, not %s"
                .formatted(
                    parameters.get(index).name(),
                    function,
                    checker.types.describe(declared),
                    checker.types.describe(given.type())));
      }
    }
    return fit;
  }

  private CompiledTerm body(
      DeclaredFunction function,
      FunctionBodies.Parsed parsed,
      List<CompiledTerm> arguments,
      boolean substitutes) {
    List<TypeChecker.Local> parameters = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      CompiledTerm argument = arguments.get(parameters.size());
      parameters.add(
          new TypeChecker.Local(
              parameter.name(),
              parameter.type().valueType(),
              argument.reads().bound(parameters.size()),
              substitutes ? argument : null));
    }
    return checker.inside(function, parsed.spans(), parameters).checkWhole(parsed.root());
  }

  private List<CompiledTerm> inline(
      DeclaredFunction function,
      FunctionBodies.Parsed parsed,
      List<CompiledTerm> arguments,
      BiPredicate<ExpressionTree, DeclaredType> conforms) {
    List<CompiledTerm> values = new ArrayList<>();
    List<CompiledTerm> operands = new ArrayList<>();
    for (CompiledTerm argument : arguments) {
      int index = values.size();
      DeclaredType type = function.parameters().get(index).type();
      CompiledTerm.Evaluator converted =
          frame -> CallEvaluator.argument(function, index, argument, frame);
      CompiledTerm value =
          conforms.test(argument, type)
              ? argument
              : CompiledTerm.of(
                  type.valueType(), converted, argument.span(), Form.OTHER, List.of(argument));
      CompiledTerm.Evaluator hasValue =
          frame -> {
            converted.run(frame);
            return true;
          };
      values.add(value);
      operands.add(CompiledTerm.of(BOOLEAN, hasValue, argument.span(), Form.OTHER, List.of(value)));
    }
    checker.bodies.startExpression();
    operands.add(body(function, parsed, values, true));
    return operands;
  }
}
