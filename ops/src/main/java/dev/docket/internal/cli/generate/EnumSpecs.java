package dev.docket.internal.cli.generate;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;

import com.fasterxml.jackson.annotation.JsonValue;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.typed.TypedChoice;
import java.util.Map;

/** Writes the enum for a field's or an input's choices. */
final class EnumSpecs {
  private EnumSpecs() {}

  static TypeSpec of(ClassName name, String token, FieldType.Choice type) {
    TypeSpec.Builder spec =
        TypeSpec.enumBuilder(name)
            .addJavadoc("The choices of $L.\n", JavaNames.javadoc(token))
            .addModifiers(PUBLIC)
            .addSuperinterface(TypedChoice.class);
    Map<String, String> constants = JavaNames.constants(type.choices());
    for (String choice : type.choices()) {
      spec.addEnumConstant(
          requireNonNull(constants.get(choice)),
          TypeSpec.anonymousClassBuilder("$S", choice).build());
    }
    return spec.addField(String.class, "text", PRIVATE, FINAL)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addParameter(String.class, "text")
                .addStatement("this.text = text")
                .build())
        .addMethod(
            MethodSpec.methodBuilder("text")
                .addAnnotation(Override.class)
                .addAnnotation(JsonValue.class)
                .addModifiers(PUBLIC)
                .returns(String.class)
                .addStatement("return text")
                .build())
        .build();
  }
}
