package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.error.RefusedException;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.Environment;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.PersonalPaths;
import dev.docket.link.LinkFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles a new program's {@code migrate} expressions against the program in force. */
public final class MigrationCompiler {
  private static final String CONFIG = "docket:config";
  private static final String PARAMS = "docket:params";

  private final EffectiveBlueprint current;
  private final EffectiveBlueprint next;

  public MigrationCompiler(EffectiveBlueprint current, EffectiveBlueprint next) {
    this.current = current;
    this.next = next;
  }

  /**
   * Refuses the program if the field's expression does not compile, or exposes a personal value.
   */
  Expression compile(Entity old, Entity entity, Field field) {
    try {
      Expression expression = parse(old, entity, field);
      for (List<String> path : PersonalPaths.of(expression)) {
        if (path.get(0).equals("old")
            && current.personal().isPersonal(old, path.subList(1, path.size()))
            && next.personal().subjects(entity, field).isEmpty()) {
          throw refusal(
              field,
              "%s is personal, and this puts it in '%s', which is not. To keep it after an erasure, say reveal(…)."
                  .formatted(String.join(".", path), field.name()),
              null);
        }
      }
      return expression;
    } catch (InvalidExpressionException invalid) {
      InvalidExpressionException.CompileError error = invalid.errors().get(0);
      throw refusal(
          field,
          "'migrate' does not fit the program in force: "
              + error.message()
              + (error.function() == null ? "" : ", in " + error.function())
              + ".",
          error.name() == null ? null : Spelling.nearest(error.name(), error.candidates()));
    }
  }

  /** The paths from {@code old} that a deployed expression read outside {@code reveal}. */
  public List<List<String>> sources(Entity old, Entity entity, Field field) {
    return PersonalPaths.of(parse(old, entity, field)).stream()
        .filter(path -> path.get(0).equals("old"))
        .map(path -> path.subList(1, path.size()))
        .toList();
  }

  private Expression parse(Entity old, Entity entity, Field field) {
    Map<String, Map<String, ValueType>> structs = new HashMap<>(next.functions().rows());
    current.entities().forEach((name, each) -> structs.put(name, members(each)));
    structs.put(FileValue.TYPE.name(), FileValue.MEMBERS);
    structs.put(CONFIG, untyped(next.config()));
    structs.put(PARAMS, untyped(requireNonNull(entity.facets().get(field.facet())).params()));
    Map<String, ValueType> variables =
        Map.of(
            "old", new ValueType.StructType(old.name()),
            "config", new ValueType.StructType(CONFIG),
            "params", new ValueType.StructType(PARAMS));
    return new ExpressionCompiler(structs, Map.of(), next.functions())
        .compile(
            requireNonNull(field.migrate()), new Environment(entity.module(), variables, false));
  }

  private static Map<String, ValueType> members(Entity entity) {
    Map<String, ValueType> members =
        new HashMap<>(Map.of("id", ValueType.Scalar.STRING, "version", ValueType.Scalar.INTEGER));
    entity.fieldsAsAuthored().forEach(field -> members.put(field.name(), field.type().valueType()));
    entity
        .collections()
        .forEach(
            (name, collection) ->
                members.put(
                    name, new ValueType.ListType(new ValueType.StructType(collection.of()))));
    return members;
  }

  /** The linker has checked their uses against their declared types. */
  private static Map<String, ValueType> untyped(Map<String, Object> constants) {
    return constants.keySet().stream()
        .collect(Collectors.toMap(name -> name, name -> ValueType.Scalar.DYNAMIC));
  }

  private static RefusedException refusal(
      Field field, String message, @Nullable String suggestion) {
    var fault = new LinkFault("blueprint", 1, 1, field.token(), message, suggestion, "");
    return DeploymentRefusals.invalid(
        "The program does not link.\n" + fault.renderByToken(), List.of(fault));
  }
}
