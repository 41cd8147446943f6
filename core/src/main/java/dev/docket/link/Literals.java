package dev.docket.link;

import dev.docket.blueprint.FieldType;
import dev.docket.expression.Fuel;
import dev.docket.expression.Scope;
import dev.docket.expression.Syntax;
import dev.docket.expression.Syntax.Form;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds text that a comparison can never match: a misspelt choice or role. */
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

  private final Structs structs;
  private final Set<String> roles;

  Literals(Structs structs, Set<String> roles) {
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
    operands.forEach(operand -> visit(whole, operand));
  }

  private void compare(Compiled whole, Syntax subject, Syntax other) {
    String path = subject.path();
    if (subject.form() == Form.PATH
        && path != null
        && structs.declaredAt(path, whole.sight().variables()) instanceof FieldType.Choice choice) {
      checkChoice(whole, other, choice);
    }
  }

  /** A token may carry roles that the program never lists, so only a near miss is a fault. */
  private void checkRole(Compiled whole, Syntax part) {
    if (part.form() == Form.LITERAL
        && valueOf(part) instanceof String role
        && !roles.contains(role)
        && Spelling.nearest(role, roles) != null) {
      whole.report().unknown(new Word(role, whole.at(part.offset())), whole.token(), "role", roles);
    }
  }
}
