package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Names each entity's class, and the commands, rows and enums inside it. */
final class ClassNames {
  private static final String EVENTS = "Events";

  private final String packageName;
  private final Map<String, List<ActionDeclaration>> actions;
  private final Map<String, ClassName> byKey = new HashMap<>();

  ClassNames(EffectiveBlueprint program, String packageName) {
    this.packageName = packageName;
    actions =
        program.actions().values().stream()
            .collect(Collectors.groupingBy(ActionDeclaration::entity));
    Map<String, List<String>> spellings = new HashMap<>();
    program.entities().keySet().forEach(name -> spellings.put(name, List.of(last(name), name)));
    JavaNames.types(spellings, List.of(EVENTS))
        .forEach((entity, name) -> byKey.put(entity, ClassName.get(packageName, name)));
    program.entities().values().forEach(this::nameMembers);
  }

  private void nameMembers(Entity entity) {
    Map<String, List<String>> spellings = new HashMap<>();
    for (ActionDeclaration action : actionsOf(entity)) {
      spellings.put(action.name(), List.of(last(action.name()), action.localName()));
    }
    for (Projection projection : entity.projections().values()) {
      spellings.put(key(entity, projection), List.of(projection.name() + " Row"));
    }
    for (Field field : entity.fieldsAsAuthored()) {
      if (field.type().itemOrSelf() instanceof FieldType.Choice) {
        spellings.put(key(entity, field), List.of(field.name(), field.name() + " Choice"));
      }
    }
    ClassName outer = of(entity);
    JavaNames.types(spellings, outer.simpleNames())
        .forEach((key, name) -> byKey.put(key, outer.nestedClass(name)));
  }

  List<ActionDeclaration> actionsOf(Entity entity) {
    return actions.getOrDefault(entity.name(), List.of());
  }

  ClassName events() {
    return ClassName.get(packageName, EVENTS);
  }

  ClassName of(Entity entity) {
    return get(entity.name());
  }

  ClassName of(ActionDeclaration action) {
    return get(action.name());
  }

  ClassName of(Entity entity, Projection projection) {
    return get(key(entity, projection));
  }

  /** The enum of a field that has choices. */
  ClassName of(Entity entity, Field field) {
    return get(key(entity, field));
  }

  private ClassName get(String key) {
    return requireNonNull(byKey.get(key), key);
  }

  private static String key(Entity entity, Projection projection) {
    return entity.name() + " projection " + projection.name();
  }

  private static String key(Entity entity, Field field) {
    return entity.name() + " field " + field.name();
  }

  private static String last(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
