package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.Set;

/**
 * Checks that each personal field can be erased, and that erasing it changes nobody else's values.
 */
final class PersonalFieldChecks {
  private PersonalFieldChecks() {}

  static void run(CompiledProgram program, PersonalMarks marks) {
    for (EntitySymbol symbol : program.symbols().entities().values()) {
      Entity entity = requireNonNull(program.entities().get(symbol.name()));
      symbol.fields().values().forEach(field -> checkMark(field, entity, marks));
      for (Field field : entity.slots()) {
        if (field.computation() instanceof Computation.Rollup rollup) {
          checkRollup(symbol, entity, field, rollup, marks);
        }
      }
    }
    for (ActionSymbol action : program.symbols().actions().values()) {
      if (action.kind() == ActionDeclaration.Kind.ERASE) {
        for (SourceNode.Entry entry : action.declared().entries("set")) {
          String token =
              requireNonNull(action.entity().fields().get(entry.key())).declared().token();
          if (marks.declared().values().containsKey(token)) {
            String message = "'erase' cannot write '" + entry.key() + "', which is personal.";
            action.declared().error(entry.position(), message);
          }
        }
      }
    }
  }

  private static void checkMark(FieldSymbol field, Entity entity, PersonalMarks marks) {
    Declaration declared = field.declared();
    Set<String> marked = marks.declared().values().get(declared.token());
    if (marked == null) {
      return;
    }
    if (field.isCollection()) {
      declared.forbid("does not apply to a collection. Mark its members' fields", "personal");
    } else if (field.type() instanceof FieldType.Ref) {
      declared.forbid("does not apply to a ref, since ids are never erased", "personal");
    } else if (field.isLifecycle()) {
      declared.forbid(
          "does not apply to a lifecycle, since its actions show each state", "personal");
    } else if (!marks.subjects(entity, entity.field(field.name())).containsAll(marked)) {
      declared.forbid(
          "cannot erase a field that is computed again from others. Mark those that it reads",
          "personal");
    }
  }

  private static void checkRollup(
      EntitySymbol symbol,
      Entity entity,
      Field field,
      Computation.Rollup rollup,
      PersonalMarks marks) {
    String parent = entity.collection(rollup.collection()).by();
    if (!Set.of(parent).containsAll(marks.memberSubjects(entity, rollup))) {
      symbol.fields().values().stream()
          .map(FieldSymbol::declared)
          .filter(declared -> declared.token().equals(field.token()))
          .forEach(
              declared ->
                  declared.error(
                      "The %s reads other subjects' personal values, so erasing one would change it. Store what it needs with reveal(…), and read that."
                          .formatted(declared)));
    }
  }
}
