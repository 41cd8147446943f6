package dev.docket.link;

import dev.docket.blueprint.FieldType;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionCompiler;
import dev.docket.expression.Fuel;
import dev.docket.expression.InvalidExpression;
import dev.docket.expression.Scope;
import dev.docket.expression.Syntax;
import dev.docket.expression.Syntax.Form;
import dev.docket.expression.ValueType;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reports string literals that a comparison can never match, because they misspell a choice or a
 * role.
 */
final class Literals {
  private static final Scope EMPTY =
      new Scope() {
        @Override
        public @Nullable Object variable(String name) {
          return null;
        }

        @Override
        public Fuel fuel() {
          return new Fuel(100_000);
        }
      };

  /** What follows the list in {@code list.all(each, test)}. */
  private static final Pattern LOOP =
      Pattern.compile(
          "(?s)[\\s)]*\\.\\s*(?:all|exists|exists_one|existsOne|filter|map)\\s*\\(\\s*(\\w+)\\s*,(.*)\\)\\s*");

  private final Structs structs;
  private final ExpressionCompiler compiler;
  private final Set<String> roles;

  Literals(Structs structs, ExpressionCompiler compiler, Set<String> roles) {
    this.compiler = compiler;
    this.structs = structs;
    this.roles = roles;
  }

  static @Nullable Object valueOf(Syntax literal) {
    return literal.expression().evaluate(EMPTY);
  }

  void check(Compiled whole) {
    visit(whole, Syntax.of(whole.expression()));
  }

  static void checkChoice(Compiled whole, Syntax part, FieldType.Choice choice) {
    if (part.form() == Form.LITERAL
        && valueOf(part) instanceof String text
        && !choice.choices().contains(text)) {
      var word = new Word(text, whole.at(part.offset()));
      whole.report().unknown(word, whole.token(), "choice", choice.choices());
    }
  }

  private void visit(Compiled whole, Syntax part) {
    List<Syntax> operands = part.operands();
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

  /** {@link Syntax} hides a loop's body, so that is compiled alone, padded to keep its offsets. */
  private void visitLoop(Compiled whole, Syntax loop, Syntax range) {
    String source = whole.expression().source();
    int start = Syntax.of(whole.expression()).offset();
    Matcher body = LOOP.matcher(" ".repeat(start) + source);
    body.region(end(range), end(loop));
    if (range.expression().type() instanceof ValueType.ListType list && body.matches()) {
      Sight sight = whole.sight().with(body.group(1), list.element());
      String padded = " ".repeat(body.start(2) - 1) + "[" + body.group(2) + "]";
      try {
        Expression alone = compiler.compile(padded, sight.variables(), sight.allowsNext());
        check(new Compiled(alone, whole.node(), whole.token(), sight, whole.report()));
      } catch (InvalidExpression unlike) {
        // The test and the value of a three-part map() make no list. They go unchecked here.
      }
    }
  }

  private static int end(Syntax part) {
    return part.offset() + part.expression().source().length();
  }

  private void compare(Compiled whole, Syntax subject, Syntax other) {
    String path = subject.path();
    if (subject.form() == Form.PATH
        && path != null
        && structs.declaredAt(path, whole.sight().variables()) instanceof FieldType.Choice choice) {
      checkChoice(whole, other, choice);
    }
  }

  /**
   * An access token may carry roles that the program does not list, so only a near miss is an
   * error.
   */
  private void checkRole(Compiled whole, Syntax part) {
    if (part.form() == Form.LITERAL
        && valueOf(part) instanceof String role
        && !roles.contains(role)
        && Spelling.nearest(role, roles) != null) {
      whole.report().unknown(new Word(role, whole.at(part.offset())), whole.token(), "role", roles);
    }
  }
}
