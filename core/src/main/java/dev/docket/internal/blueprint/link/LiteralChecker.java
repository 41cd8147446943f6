package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.FieldType;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reports string literals that a comparison can never match, because they misspell a choice or a
 * role.
 */
final class LiteralChecker {
  private static final EvaluationScope EMPTY =
      new EvaluationScope() {
        @Override
        public @Nullable Object variable(String name) {
          return null;
        }

        @Override
        public StepBudget budget() {
          return new StepBudget(100_000);
        }
      };

  /** What follows the list in {@code list.all(each, test)}. */
  private static final Pattern LOOP =
      Pattern.compile(
          "(?s)[\\s)]*\\.\\s*(?:all|exists|exists_one|existsOne|filter|map)\\s*\\(\\s*(\\w+)\\s*,(.*)\\)\\s*");

  private final StructTypes structs;
  private final ExpressionCompiler compiler;
  private final Set<String> roles;

  LiteralChecker(StructTypes structs, ExpressionCompiler compiler, Set<String> roles) {
    this.compiler = compiler;
    this.structs = structs;
    this.roles = roles;
  }

  static @Nullable Object valueOf(ExpressionTree literal) {
    return literal.expression().evaluate(EMPTY);
  }

  void check(LocatedExpression whole) {
    visit(whole, ExpressionTree.of(whole.expression()));
  }

  static void checkChoice(LocatedExpression whole, ExpressionTree part, FieldType.Choice choice) {
    if (part.form() == Form.LITERAL
        && valueOf(part) instanceof String text
        && !choice.choices().contains(text)) {
      var word = new SourceString(text, whole.positionAt(part.offset()));
      whole.diagnostics().reportUnknown(word, whole.token(), "choice", choice.choices());
    }
  }

  private void visit(LocatedExpression whole, ExpressionTree part) {
    List<ExpressionTree> operands = part.operands();
    if (part.form() == Form.EQ || part.form() == Form.NE) {
      compare(whole, operands.get(0), operands.get(1));
      compare(whole, operands.get(1), operands.get(0));
    } else if (part.form() == Form.IN && operands.get(1).form() == Form.LIST) {
      operands.get(1).operands().forEach(item -> compare(whole, operands.get(0), item));
    } else if (part.form() == Form.IN && "actor.roles".equals(operands.get(1).path())) {
      checkRole(whole, operands.get(0));
    }
    if (part.form() == Form.OTHER && operands.size() == 1) {
      visitLoop(whole, part, operands.get(0));
    }
    operands.forEach(operand -> visit(whole, operand));
  }

  /**
   * {@link ExpressionTree} hides a loop's body, so that is compiled alone, padded to keep its
   * offsets.
   */
  private void visitLoop(LocatedExpression whole, ExpressionTree loop, ExpressionTree range) {
    String source = whole.expression().source();
    int start = ExpressionTree.of(whole.expression()).offset();
    Matcher body = LOOP.matcher(" ".repeat(start) + source);
    body.region(end(range), end(loop));
    if (range.expression().type() instanceof ValueType.ListType list && body.matches()) {
      ExpressionScope scope = whole.scope().with(body.group(1), list.element());
      String padded = " ".repeat(body.start(2) - 1) + "[" + body.group(2) + "]";
      try {
        Expression alone = compiler.compile(padded, scope.variables(), scope.allowsNext());
        check(
            new LocatedExpression(alone, whole.node(), whole.token(), scope, whole.diagnostics()));
      } catch (InvalidExpressionException unlike) {
        // The test and the value of a three-part map() make no list. They go unchecked here.
      }
    }
  }

  private static int end(ExpressionTree part) {
    return part.offset() + part.expression().source().length();
  }

  private void compare(LocatedExpression whole, ExpressionTree subject, ExpressionTree other) {
    String path = subject.path();
    if (subject.form() == Form.PATH
        && path != null
        && structs.declaredAt(path, whole.scope().variables()) instanceof FieldType.Choice choice) {
      checkChoice(whole, other, choice);
    }
  }

  /**
   * An access token may carry roles that the program does not list, so only a near miss is an
   * error.
   */
  private void checkRole(LocatedExpression whole, ExpressionTree part) {
    if (part.form() == Form.LITERAL
        && valueOf(part) instanceof String role
        && !roles.contains(role)
        && Spelling.nearest(role, roles) != null) {
      whole
          .diagnostics()
          .reportUnknown(
              new SourceString(role, whole.positionAt(part.offset())),
              whole.token(),
              "role",
              roles);
    }
  }
}
