package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.QualifiedField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Works out from the declarations alone what an action can write. */
final class DeclaredWrites {

  private DeclaredWrites() {}

  /** Returns the stored fields that an action writes when it is given these inputs. */
  static List<Field> fields(
      EffectiveBlueprint program,
      ActionDeclaration action,
      Entity entity,
      Collection<String> given) {
    return entity.slots().stream()
        .filter(field -> field.isStored() && !field.hidden())
        .filter(
            field ->
                action.set().containsKey(field.name())
                    || (action.kind() == ActionDeclaration.Kind.ERASE
                        && program.personal().subjects(entity, field).contains(PersonalMarks.SELF))
                    || (action.to() != null && action.lifecycle(entity).name().equals(field.name()))
                    || (given.contains(field.name())
                        && action.fieldOf(entity, field.name()) != null)
                    || (action.kind() == ActionDeclaration.Kind.CREATE
                        && (field.defaultValue() != null || field.initial() != null)))
        .toList();
  }

  /** Returns the stored fields that a cascade's command writes. */
  static List<Field> fields(EffectiveBlueprint program, Cascade cascade) {
    Entity entity = program.entity(cascade.entity());
    ActionDeclaration action = requireNonNull(program.actions().get(cascade.call().action()));
    Stream<Field> cleared =
        cascade.clears() ? Stream.of(entity.field(cascade.ref())) : Stream.empty();
    return Stream.concat(cleared, fields(program, action, entity, List.of()).stream())
        .distinct()
        .toList();
  }

  /** Returns the entity, followed by each entity whose counts and sums a write to it can change. */
  static List<Entity> withRollupsAbove(EffectiveBlueprint program, Entity entity) {
    List<String> names = new ArrayList<>(List.of(entity.name()));
    for (int index = 0; index < names.size(); index++) {
      for (QualifiedField rollup : program.entity(names.get(index)).rollups()) {
        if (!names.contains(rollup.entity())) {
          names.add(rollup.entity());
        }
      }
    }
    return names.stream().map(program::entity).toList();
  }

  /** Returns the sequences that an expression takes numbers from, where it names them outright. */
  static Stream<String> sequences(Expression expression) {
    return numbersTaken(expression)
        .flatMap(next -> Stream.ofNullable((String) next.operands().get(0).constant()));
  }

  /** The calls of {@code next} in an expression and in the functions that it calls. */
  static Stream<ExpressionTree> numbersTaken(Expression expression) {
    return ((ExpressionTree) expression).parts().filter(ExpressionTree::takesNumber);
  }
}
