package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Translates a command that was evaluated under an earlier program to the action and input names of
 * the program in force.
 */
public final class RenameTranslator {
  private RenameTranslator() {}

  /**
   * A name that no longer exists is left unchanged, so that the decision refuses it. If another
   * action has since taken the name, a suffix makes it invalid, so that the wrong action never
   * runs.
   */
  public static ActionCommand translate(Decision.EvaluatedCall sent, Program then, Program now) {
    ObjectNode payload = Json.object();
    sent.payload()
        .forEachEntry((name, value) -> payload.set(input(sent.action(), name, then, now), value));
    boolean taken = now.blueprint().actions().containsKey(sent.action());
    String gone = taken ? sent.action() + " (removed)" : sent.action();
    String current = action(sent.action(), then, now).map(ActionDeclaration::name).orElse(gone);
    return new ActionCommand(current, sent.id(), null, payload, Map.of());
  }

  /** What one of the earlier program's actions has become. Empty if it is gone. */
  public static Optional<ActionDeclaration> action(String name, Program then, Program now) {
    ActionDeclaration action = declared(name, then);
    int entity = owner(action, then).id();
    Map<Long, List<IdLayout.ActionRename>> since =
        now.layout().renamedActions().stream()
            .filter(rename -> rename.entity() == entity && rename.generation() > then.generation())
            .collect(
                Collectors.groupingBy(
                    IdLayout.ActionRename::generation, TreeMap::new, Collectors.toList()));
    Optional<String> current = Optional.of(action.localName());
    for (List<IdLayout.ActionRename> renames : since.values()) {
      current = current.flatMap(local -> after(renames, local));
    }
    return current
        .flatMap(local -> now.codec(entity).map(codec -> codec.entity().name() + "." + local))
        .map(now.blueprint().actions()::get);
  }

  /** The present name of an action's input, which changes with the field that it is written to. */
  public static String input(String action, String input, Program then, Program now) {
    ActionDeclaration declared = declared(action, then);
    EntityCodec old = owner(declared, then);
    return Optional.ofNullable(declared.fieldOf(old.entity(), input))
        .flatMap(field -> now.codec(old.id()).flatMap(codec -> codec.field(old.fieldId(field))))
        .map(Field::name)
        .orElse(input);
  }

  /** One deployment's renames happen at once. An action whose name another takes is gone. */
  private static Optional<String> after(List<IdLayout.ActionRename> renames, String name) {
    boolean taken = renames.stream().anyMatch(rename -> rename.to().equals(name));
    return renames.stream()
        .filter(rename -> rename.from().equals(name))
        .map(IdLayout.ActionRename::to)
        .findFirst()
        .or(() -> taken ? Optional.empty() : Optional.of(name));
  }

  private static ActionDeclaration declared(String action, Program program) {
    return requireNonNull(program.blueprint().actions().get(action));
  }

  private static EntityCodec owner(ActionDeclaration action, Program program) {
    return program.codec(program.blueprint().entity(action.entity()));
  }
}
