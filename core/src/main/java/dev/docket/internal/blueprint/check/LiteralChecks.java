package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.compiler.KeyValue;
import dev.docket.internal.blueprint.expression.function.FunctionLibrary;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.ExpressionScope;
import dev.docket.internal.blueprint.link.LocatedExpression;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;
import java.util.Set;

/**
 * Reports the string literals in one expression that can never work: a misspelt choice or role in a
 * comparison, or text that the function it is passed to cannot parse.
 */
record LiteralChecks(CompiledProgram program, LocatedExpression whole) {
  void run() {
    visit(whole.expression(), whole.scope());
    KeyValue.in(whole.expression()).forEach(this::checkKey);
  }

  private void checkKey(KeyValue key) {
    FieldSymbol field = program.symbols().entity(key.entity()).fields().get(key.field());
    if (key.direct() && field != null && field.type() instanceof FieldType.Choice choice) {
      checkChoice(whole, key.value(), choice);
    }
  }

  static void checkChoice(LocatedExpression whole, ExpressionTree part, FieldType.Choice choice) {
    if (part.constant() instanceof String text && !choice.choices().contains(text)) {
      whole.reportUnknown(part.offset(), text, "choice", choice.choices());
    }
  }

  private void visit(ExpressionTree part, ExpressionScope scope) {
    List<? extends ExpressionTree> operands = part.operands();
    String name = part.name();
    if (part.form() == Form.MACRO) {
      ExpressionTree range = operands.get(0);
      ValueType element =
          range.type() instanceof ValueType.ListType list
              ? list.element()
              : ValueType.Scalar.DYNAMIC;
      ExpressionScope inner = scope.with(requireNonNull(name), element);
      visit(range, scope);
      operands.stream().skip(1).forEach(body -> visit(body, inner));
      return;
    }
    DeclaredFunction called = part.function();
    if (called != null) {
      // The body is checked where it is declared.
      for (int index = 0; index < called.parameters().size(); index++) {
        checkArgument(called, called.parameters().get(index), operands.get(index));
        visit(operands.get(index), scope);
      }
      return;
    }
    if (part.form() == Form.EQ || part.form() == Form.NE) {
      compare(operands.get(0), operands.get(1), scope);
      compare(operands.get(1), operands.get(0), scope);
    } else if (part.form() == Form.IN && operands.get(1).form() == Form.LIST) {
      operands.get(1).operands().forEach(item -> compare(operands.get(0), item, scope));
    } else if (part.form() == Form.IN && "actor.roles".equals(operands.get(1).name())) {
      checkRole(operands.get(0));
    } else if (part.form() == Form.IN) {
      compare(operands.get(1), operands.get(0), scope);
    } else if (name != null) {
      for (int index = 0; index < operands.size(); index++) {
        checkArgument(name, index, operands.get(index));
      }
    }
    operands.forEach(operand -> visit(operand, scope));
  }

  private void compare(ExpressionTree subject, ExpressionTree other, ExpressionScope scope) {
    FieldType type =
        subject.form() == Form.PATH
            ? program.structs().declaredAt(requireNonNull(subject.name()), scope.variables())
            : null;
    if (type != null && type.itemOrSelf() instanceof FieldType.Choice choice) {
      checkChoice(whole, other, choice);
    }
  }

  /**
   * An access token may carry roles that the program does not list, so only a near miss is an
   * error.
   */
  private void checkRole(ExpressionTree part) {
    Set<String> roles = program.symbols().roles();
    if (part.constant() instanceof String role
        && !roles.contains(role)
        && Spelling.nearest(role, roles) != null) {
      whole.reportUnknown(part.offset(), role, "role", roles);
    }
  }

  private void checkArgument(String function, int index, ExpressionTree argument) {
    if (argument.constant() instanceof String text) {
      try {
        FunctionLibrary.STANDARD.checkLiteral(function, index, text);
      } catch (ExpressionFailure failure) {
        whole.error(
            argument.offset(), argument.source() + " won't do: " + failure.getMessage() + ".");
      }
    }
  }

  private void checkArgument(
      DeclaredFunction function, DeclaredFunction.Parameter parameter, ExpressionTree argument) {
    try {
      if (argument.form() == Form.LITERAL) {
        parameter.type().convert(argument.constant(), new StepBudget(Long.MAX_VALUE));
      }
    } catch (ExpressionFailure misfit) {
      whole.error(
          argument.offset(),
          "'%s' of %s %s.".formatted(parameter.name(), function, misfit.getMessage()));
    }
  }
}
