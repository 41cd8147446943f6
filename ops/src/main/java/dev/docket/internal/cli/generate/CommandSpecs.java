package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.cli.generate.RecordMember.Presence;
import dev.docket.typed.ValueReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an action's record, which holds its output and the enums and rows of its own inputs. */
final class CommandSpecs {
  private final ClassNames classes;
  private final Entity entity;
  private final ActionDeclaration action;
  private final ClassName type;
  private final Map<String, String> namesByPath;
  private final List<TypeSpec> nested = new ArrayList<>();

  private CommandSpecs(ClassNames classes, Entity entity, ActionDeclaration action) {
    this.classes = classes;
    this.entity = entity;
    this.action = action;
    type = classes.of(action);
    Map<String, List<String>> spellings = new HashMap<>();
    spell("", action.inputs(), spellings);
    namesByPath = JavaNames.types(spellings, type.simpleNames());
  }

  static TypeSpec of(ClassNames classes, Entity entity, ActionDeclaration action) {
    return new CommandSpecs(classes, entity, action).command();
  }

  private void spell(String prefix, Map<String, Input> inputs, Map<String, List<String>> into) {
    for (Input input : inputs.values()) {
      String path = prefix + input.name();
      if (input.item() instanceof FieldType.RowOf row) {
        into.put(path, List.of(input.name() + " Item", path + " Item"));
        spell(path + ".", row.fields(), into);
      } else if (input.item() instanceof FieldType.Choice && action.fieldOf(entity, path) == null) {
        into.put(path, List.of(input.name(), path + " Choice"));
      }
    }
  }

  private TypeSpec command() {
    List<RecordMember> members = new ArrayList<>();
    for (Input input : Input.asAuthored(action.inputs())) {
      Field field = action.fieldOf(entity, input.name());
      if (field == null || !field.immutable() || action.kind() != Kind.UPDATE || action.imports()) {
        members.add(member(input.name(), input, field));
      }
    }
    TypeName text = JavaType.TEXT.name();
    TypeName id = action.kind() == Kind.CREATE ? JavaType.nullable(text) : text;
    TypeSpec.Builder command =
        new RecordSpecs(type, id, members)
            .recordWithBuilder(action.label() + ": the action " + action.name() + ".")
            .addField(
                FieldSpec.builder(String.class, "ACTION", PUBLIC, STATIC, FINAL)
                    .initializer("$S", action.name())
                    .build())
            .addMethod(
                MethodSpec.methodBuilder("toCommand")
                    .addAnnotation(Override.class)
                    .addModifiers(PUBLIC)
                    .returns(ActionCommand.class)
                    .addStatement("return $T.of(ACTION, id, toValues())", ActionCommand.class)
                    .build())
            .addTypes(nested);
    return (action.output().isEmpty() ? command : command.addType(output())).build();
  }

  /**
   * @param field the one that the input is written to, if there is one
   */
  private RecordMember member(String path, Input input, @Nullable Field field) {
    JavaType java =
        JavaType.of(
            input.type(),
            true,
            () -> field == null ? nest(path, input) : classes.of(entity, field));
    String label = input.presentation().label();
    if (input.item() instanceof FieldType.File) {
      label += ", as an upload's handle";
    }
    return new RecordMember(input.name(), java, presence(input, field), label);
  }

  private Presence presence(Input input, @Nullable Field field) {
    if (field != null && action.kind() == Kind.UPDATE) {
      if (action.imports()) {
        return Presence.OPTIONAL;
      }
      return field.required() ? Presence.OMISSIBLE : Presence.CLEARABLE;
    }
    if (field != null
        && action.imports()
        && (field.defaultValue() != null || field.initial() != null)) {
      return field.required() ? Presence.OPTIONAL : Presence.CLEARABLE;
    }
    return input.required() && input.defaultValue() == null ? Presence.REQUIRED : Presence.OPTIONAL;
  }

  private ClassName nest(String path, Input input) {
    ClassName name = type.nestedClass(requireNonNull(namesByPath.get(path)));
    if (input.item() instanceof FieldType.Choice choice) {
      nested.add(EnumSpecs.of(name, path, choice));
    } else {
      List<RecordMember> members =
          Input.asAuthored(input.members()).stream()
              .map(member -> member(path + "." + member.name(), member, null))
              .toList();
      nested.add(
          new RecordSpecs(name, null, members).recordWithBuilder("One of " + path + ".").build());
    }
    return name;
  }

  private TypeSpec output() {
    ClassName name = type.nestedClass("Output");
    List<RecordMember> members = new ArrayList<>();
    action.output().forEach((key, value) -> members.add(computed(key, JavaType.of(value.type()))));
    return new RecordSpecs(name, null, members)
        .record("What the action returns.")
        .addMethod(
            MethodSpec.methodBuilder("of")
                .addJavadoc("Throws {@code RefusedException} if the record has an error.\n")
                .addModifiers(PUBLIC, STATIC)
                .addParameter(ActionRecord.class, "record")
                .returns(name)
                .addStatement("return from($T.output(record, ACTION))", ValueReader.class)
                .build())
        .build();
  }

  /** An expression's value, in an output or an event. */
  static RecordMember computed(String name, JavaType type) {
    return new RecordMember(name, type, Presence.OPTIONAL, "null if it is absent or erased");
  }
}
