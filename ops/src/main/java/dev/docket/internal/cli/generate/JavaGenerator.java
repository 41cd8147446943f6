package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.typed.EventName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.NullMarked;

/** Writes a class for each entity of a program, and one for its domain events. */
final class JavaGenerator {
  private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");

  private final EffectiveBlueprint program;
  private final ClassNames classes;

  JavaGenerator(EffectiveBlueprint program, String packageName) {
    this.program = program;
    classes = new ClassNames(program, packageName);
  }

  /** Each class's source by its simple name, in ASCII, which a compiler reads in any encoding. */
  SortedMap<String, String> sources() {
    List<TypeSpec> types = new ArrayList<>(List.of(events()));
    program.entities().values().forEach(entity -> types.add(entity(entity)));
    SortedMap<String, String> sources = new TreeMap<>();
    for (TypeSpec type : types) {
      String source = JavaFile.builder(classes.events().packageName(), type).build().toString();
      sources.put(type.name(), NOT_ASCII.matcher(source).replaceAll(each -> escape(each.group())));
    }
    return sources;
  }

  private static String escape(String character) {
    var escaped = new StringBuilder();
    character.chars().forEach(unit -> escaped.append("\\u%04x".formatted(unit)));
    return Matcher.quoteReplacement(escaped.toString());
  }

  private TypeSpec entity(Entity entity) {
    TypeSpec.Builder type =
        holder(classes.of(entity), entity.label() + ": the entity " + entity.name() + ".");
    for (Field field : entity.fieldsAsAuthored()) {
      if (field.type().itemOrSelf() instanceof FieldType.Choice choice) {
        type.addType(EnumSpecs.of(classes.of(entity, field), field.name(), choice));
      }
    }
    classes.actionsOf(entity).stream()
        .sorted(Comparator.comparing(ActionDeclaration::name))
        .forEach(action -> type.addType(CommandSpecs.of(classes, entity, action)));
    var rows = new RowSpecs(program, classes, entity);
    new TreeMap<>(entity.projections()).values().forEach(each -> type.addType(rows.of(each)));
    return type.build();
  }

  private TypeSpec events() {
    ClassName outer = classes.events();
    TypeSpec.Builder type = holder(outer, "The domain events of " + program.name() + ".");
    Map<String, Map<String, ValueType>> events = eventFields();
    Map<String, List<String>> spellings = new HashMap<>();
    events.keySet().forEach(name -> spellings.put(name, List.of(name)));
    Map<String, String> names = JavaNames.types(spellings, outer.simpleNames());
    events.forEach(
        (name, fields) -> {
          List<RecordMember> members = new ArrayList<>();
          fields.forEach(
              (key, value) -> members.add(CommandSpecs.computed(key, JavaType.of(value))));
          type.addType(
              new RecordSpecs(outer.nestedClass(requireNonNull(names.get(name))), null, members)
                  .record("The domain event " + name + ".")
                  .addAnnotation(
                      AnnotationSpec.builder(EventName.class)
                          .addMember("value", "$S", name)
                          .build())
                  .build());
        });
    return type.build();
  }

  /** Handlers get events by name, so the actions that emit one name share a record. */
  private Map<String, Map<String, ValueType>> eventFields() {
    Map<String, Map<String, ValueType>> events = new TreeMap<>();
    for (ActionDeclaration action : new TreeMap<>(program.actions()).values()) {
      for (ActionDeclaration.Emit emit : action.emit()) {
        Map<String, ValueType> fields = events.computeIfAbsent(emit.name(), key -> new TreeMap<>());
        emit.fields().forEach((key, value) -> fields.merge(key, value.type(), JavaGenerator::join));
      }
    }
    return events;
  }

  private static ValueType join(ValueType one, ValueType other) {
    if (one == ValueType.Scalar.NULL || other == ValueType.Scalar.NULL) {
      return one == ValueType.Scalar.NULL ? other : one;
    }
    return JavaType.of(one).equals(JavaType.of(other)) ? one : ValueType.Scalar.DYNAMIC;
  }

  private static TypeSpec.Builder holder(ClassName name, String description) {
    return TypeSpec.classBuilder(name)
        .addJavadoc("$L\n", JavaNames.javadoc(description))
        .addAnnotation(NullMarked.class)
        .addModifiers(PUBLIC, FINAL)
        .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build());
  }
}
