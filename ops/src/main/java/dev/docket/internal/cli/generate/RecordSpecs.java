package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.docket.internal.cli.generate.RecordMember.Presence;
import dev.docket.typed.Patch;
import dev.docket.typed.TypedCommand;
import dev.docket.typed.TypedValues;
import dev.docket.typed.ValuesWriter;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record that converts to and from {@link Values}, which is also its form for Jackson. A
 * record with more members than a constructor should take holds the values themselves, behind the
 * same accessors.
 */
final class RecordSpecs {
  private static final int MAX_COMPONENTS = 100;

  private final ClassName type;
  private final List<RecordMember> members;
  private final List<ParameterSpec> id;
  private final boolean wide;
  private final Map<String, String> names;

  /**
   * @param idType of a command's first component, which is no part of its values
   */
  RecordSpecs(ClassName type, @Nullable TypeName idType, List<RecordMember> members) {
    this.type = type;
    this.members = members;
    id = idType == null ? List.of() : List.of(ParameterSpec.builder(idType, "id").build());
    wide = members.size() > MAX_COMPONENTS;
    List<String> taken = new ArrayList<>(id.stream().map(ParameterSpec::name).toList());
    if (wide) {
      taken.add("values");
    }
    names = JavaNames.members(members.stream().map(RecordMember::name).toList(), taken);
  }

  TypeSpec.Builder record(String description) {
    TypeSpec.Builder record =
        TypeSpec.recordBuilder(type)
            .addModifiers(PUBLIC)
            .addSuperinterface(id.isEmpty() ? TypedValues.class : TypedCommand.class)
            .addJavadoc("$L\n", JavaNames.javadoc(description));
    MethodSpec.Builder header = MethodSpec.constructorBuilder().addParameters(id);
    if (wide) {
      header.addParameter(Values.class, "values");
      members.forEach(member -> record.addMethod(accessor(member)));
    } else {
      record.addJavadoc(members.isEmpty() ? "" : "\n");
      for (RecordMember member : members) {
        header.addParameter(member.declaredType(), name(member));
        record.addJavadoc("@param $L $L\n", name(member), JavaNames.javadoc(member.description()));
      }
    }
    CodeBlock checks = checks();
    if (!checks.isEmpty()) {
      record.addMethod(
          MethodSpec.compactConstructorBuilder().addModifiers(PUBLIC).addCode(checks).build());
    }
    return record.recordConstructor(header.build()).addMethod(from()).addMethod(toValues());
  }

  /** A record that a caller fills, which has a builder unless it has nothing to fill. */
  TypeSpec.Builder recordWithBuilder(String description) {
    TypeSpec.Builder record = record(description);
    if (members.isEmpty()) {
      return record;
    }
    ClassName builder = type.nestedClass("Builder");
    return record
        .addMethod(
            MethodSpec.methodBuilder("builder")
                .addModifiers(PUBLIC, STATIC)
                .addParameters(id)
                .returns(builder)
                .addStatement("return new $T($L)", builder, id.isEmpty() ? "" : "id")
                .build())
        .addType(builder(builder));
  }

  /** Without them, a null {@link Patch} would pass for an omitted one. */
  private CodeBlock checks() {
    CodeBlock.Builder checks = CodeBlock.builder();
    for (RecordMember member : wide ? List.<RecordMember>of() : members) {
      if (member.presence() != Presence.OPTIONAL && !member.declaredType().isPrimitive()) {
        checks.addStatement(
            "$T.requireNonNull($L, $S)", Objects.class, name(member), member.name());
      }
    }
    return checks.build();
  }

  private MethodSpec accessor(RecordMember member) {
    return MethodSpec.methodBuilder(name(member))
        .addJavadoc("$L\n", JavaNames.javadoc(member.description()))
        .addModifiers(PUBLIC)
        .returns(member.declaredType())
        .addStatement("return $L", member.read())
        .build();
  }

  private MethodSpec from() {
    Stream<CodeBlock> values =
        wide ? Stream.of(CodeBlock.of("values")) : members.stream().map(RecordMember::read);
    CodeBlock arguments =
        Stream.concat(id.stream().map(each -> CodeBlock.of("id")), values)
            .collect(CodeBlock.joining(",\n"));
    MethodSpec.Builder from =
        MethodSpec.methodBuilder("from")
            .addModifiers(PUBLIC, STATIC)
            .addParameters(id)
            .addParameter(Values.class, "values")
            .returns(type)
            .addStatement("return new $T(\n$L)", type, arguments);
    if (id.isEmpty()) {
      from.addAnnotation(
          AnnotationSpec.builder(JsonCreator.class)
              .addMember("mode", "$T.DELEGATING", JsonCreator.Mode.class)
              .build());
    }
    return from.build();
  }

  private MethodSpec toValues() {
    CodeBlock.Builder values = CodeBlock.builder();
    if (wide) {
      values.add("values");
    } else {
      values.add("new $T()", ValuesWriter.class);
      members.forEach(member -> values.add("\n.put($S, $L)", member.name(), name(member)));
      values.add("\n.toValues()");
    }
    MethodSpec.Builder method =
        MethodSpec.methodBuilder("toValues")
            .addAnnotation(Override.class)
            .addModifiers(PUBLIC)
            .returns(Values.class)
            .addStatement("return $L", values.build());
    return (id.isEmpty() ? method.addAnnotation(JsonValue.class) : method).build();
  }

  private TypeSpec builder(ClassName name) {
    TypeSpec.Builder builder =
        TypeSpec.classBuilder(name)
            .addModifiers(PUBLIC, STATIC, FINAL)
            .addField(
                FieldSpec.builder(ValuesWriter.class, "values", PRIVATE, FINAL)
                    .initializer("new $T()", ValuesWriter.class)
                    .build());
    MethodSpec.Builder constructor =
        MethodSpec.constructorBuilder().addModifiers(PRIVATE).addParameters(id);
    for (ParameterSpec parameter : id) {
      builder.addField(parameter.type(), "id", PRIVATE, FINAL);
      constructor.addStatement("this.id = id");
    }
    builder.addMethod(constructor.build());
    for (RecordMember member : members) {
      boolean optional = member.presence() == Presence.OPTIONAL;
      CodeBlock value =
          optional || member.presence() == Presence.REQUIRED
              ? CodeBlock.of("value")
              : CodeBlock.of("$T.to(value)", Patch.class);
      builder.addMethod(
          setter(name, name(member), member, value)
              .addParameter(optional ? member.declaredType() : member.givenType(), "value")
              .build());
      if (member.presence() == Presence.CLEARABLE) {
        String clear = "clear" + JavaNames.capitalized(name(member));
        builder.addMethod(
            setter(name, clear, member, CodeBlock.of("$T.clear()", Patch.class)).build());
      }
    }
    return builder
        .addMethod(
            MethodSpec.methodBuilder("build")
                .addModifiers(PUBLIC)
                .returns(type)
                .addStatement(
                    "return $T.from($Lvalues.toValues())", type, id.isEmpty() ? "" : "id, ")
                .build())
        .build();
  }

  private static MethodSpec.Builder setter(
      ClassName builder, String method, RecordMember member, CodeBlock value) {
    return MethodSpec.methodBuilder(method)
        .addModifiers(PUBLIC)
        .returns(builder)
        .addStatement("values.put($S, $L)", member.name(), value)
        .addStatement("return this");
  }

  private String name(RecordMember member) {
    return requireNonNull(names.get(member.name()));
  }
}
