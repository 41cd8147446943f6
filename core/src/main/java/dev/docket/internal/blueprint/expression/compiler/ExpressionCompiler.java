package dev.docket.internal.blueprint.expression.compiler;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException.CompileError;
import dev.docket.internal.blueprint.expression.function.FunctionLibrary;
import dev.docket.internal.blueprint.source.LookalikeSpaces;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compiles the expressions of one program, on one thread. CEL's parser reads them, but its checker
 * and interpreter are not used: they cannot mix an added number type with integers, and cannot
 * meter their work.
 */
public final class ExpressionCompiler {
  static final int MAX_SOURCE_LENGTH = 10_000;

  /** With no macros declared, {@code exists} and its kin arrive as the calls that were written. */
  private static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(
              CelOptions.current()
                  .enablePrattParser(true)
                  .retainRepeatedUnaryOperators(true)
                  .maxParseRecursionDepth(TypeChecker.MAX_DEPTH)
                  .build())
          .build();

  private final TypeRules types;
  private final FunctionTable functions;
  private final FunctionBodies bodies = new FunctionBodies();

  /**
   * Creates a compiler for expressions over these struct types.
   *
   * @param structs each struct's fields, by its name. They may refer to each other in cycles. One
   *     that has an {@code id} field and no colon in its name is an instance.
   * @param uniqueKeys the entities that can be looked up, with the fields of each of their keys
   */
  public ExpressionCompiler(
      Map<String, Map<String, ValueType>> structs,
      Map<String, List<List<String>>> uniqueKeys,
      FunctionTable functions) {
    this.types = new TypeRules(structs, uniqueKeys);
    this.functions = functions;
  }

  public ExpressionCompiler(Map<String, Map<String, ValueType>> structs) {
    this(structs, Map.of(), FunctionTable.NONE);
  }

  /** Compiles an expression that belongs to no module. */
  public ExpressionTree compile(
      String source, Map<String, ValueType> variables, boolean allowNext) {
    return compile(source, new Environment(FunctionTable.ANY_MODULE, variables, allowNext));
  }

  /** Throws {@link InvalidExpressionException} with every error in the source. */
  public ExpressionTree compile(String source, Environment environment) {
    if (source.isBlank()) {
      throw invalid(0, "The expression is empty");
    }
    if (source.length() > MAX_SOURCE_LENGTH) {
      throw invalid(0, "An expression has at most " + MAX_SOURCE_LENGTH + " characters");
    }
    var parsed = FunctionBodies.Parsed.of(source);
    bodies.startExpression();
    return new TypeChecker(types, functions, bodies, parsed.spans(), environment)
        .checkWhole(parsed.root());
  }

  /** The name of every function and macro. */
  public static List<String> functionNames() {
    return Stream.of(
            FunctionLibrary.STANDARD.names(),
            MacroCompiler.NAMES,
            LookupCompiler.NAMES,
            List.of("has", "next", BindCompiler.NAME))
        .flatMap(Collection::stream)
        .filter(name -> !CallCompiler.isOperator(name))
        .toList();
  }

  static CelAbstractSyntaxTree parse(String source) {
    try {
      return PARSER.parse(source).getAst();
    } catch (CelValidationException malformed) {
      // What follows the first syntax error is the parser's guesswork.
      CelIssue issue = malformed.getErrors().get(0);
      int offset =
          SpanFinder.offset(
              source, issue.getSourceLocation().getLine(), issue.getSourceLocation().getColumn());
      throw invalid(offset, syntaxError(source.substring(offset), issue.getMessage()));
    }
  }

  private static String syntaxError(String rest, String message) {
    String cause =
        message
            .replace("Syntax error: ", "")
            .replaceFirst("mismatched input '?<EOF>'? expecting", "it ends too soon, expecting");
    String hint = "";
    if (rest.startsWith("=")) {
      hint = "; compare with ==";
    } else if (rest.matches("(?is)(and|or)\\b.*")) {
      hint = "; join conditions with && or ||";
    } else if (LookalikeSpaces.findFirst(rest).filter(found -> found.start() == 0).isPresent()) {
      hint = "; this is a no-break or other special space, so type an ordinary one";
    }
    return "Syntax error: " + cause + hint;
  }

  static InvalidExpressionException invalid(int offset, String message) {
    return new InvalidExpressionException(List.of(new CompileError(offset, message)));
  }
}
