package dev.docket.internal.cli.generate;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.link.StructTypes;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.typed.FileInfo;
import dev.docket.typed.ValueReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Java type of a value, and the expression for the {@link ValueReader} that reads it. */
record JavaType(TypeName name, CodeBlock reader) {
  static final JavaType TEXT = plain(String.class, "TEXT");
  static final JavaType ANY = plain(Object.class, "ANY");

  /** For an expression's value. */
  static JavaType of(ValueType type) {
    if (type instanceof ValueType.ListType list) {
      JavaType item = of(list.element());
      return item.within(generic(List.class, nullable(item.name)), "listWithNulls");
    }
    if (type instanceof ValueType.MapType map) {
      JavaType value = of(map.value());
      return value.within(generic(Map.class, TEXT.name, nullable(value.name)), "map");
    }
    if (type.equals(FileValue.TYPE)) {
      return plain(FileInfo.class, "FILE");
    }
    if (!(type instanceof ValueType.Scalar scalar)) {
      return StructTypes.isInstance(type) ? TEXT : ANY;
    }
    return switch (scalar) {
      case STRING -> TEXT;
      case INTEGER -> plain(Long.class, "INTEGER");
      case DECIMAL -> plain(BigDecimal.class, "DECIMAL");
      case BOOLEAN -> plain(Boolean.class, "BOOLEAN");
      case DATE -> plain(LocalDate.class, "DATE");
      case TIMESTAMP -> plain(Instant.class, "TIMESTAMP");
      case DURATION -> plain(Duration.class, "DURATION");
      case NULL, DYNAMIC -> ANY;
    };
  }

  /**
   * For a field or an input.
   *
   * @param sent whether a caller sends it, so that a file is an upload's handle
   * @param generated the enum or the record for its choices or rows, if it has either
   */
  static JavaType of(FieldType type, boolean sent, Supplier<ClassName> generated) {
    if (type instanceof FieldType.ListOf list) {
      JavaType item = of(list.item(), sent, generated);
      return item.within(generic(List.class, item.name), "list");
    }
    if (type instanceof FieldType.Choice) {
      ClassName name = generated.get();
      return new JavaType(name, CodeBlock.of("$T.choice($T.class)", ValueReader.class, name));
    }
    if (type instanceof FieldType.RowOf) {
      ClassName name = generated.get();
      return new JavaType(name, CodeBlock.of("$T.object($T::from)", ValueReader.class, name));
    }
    return sent && type instanceof FieldType.File ? TEXT : of(type.valueType());
  }

  static TypeName nullable(TypeName type) {
    return type.annotated(AnnotationSpec.builder(Nullable.class).build());
  }

  static TypeName generic(Class<?> type, TypeName... arguments) {
    return ParameterizedTypeName.get(ClassName.get(type), arguments);
  }

  private JavaType within(TypeName container, String method) {
    return new JavaType(container, CodeBlock.of("$L.$L()", reader, method));
  }

  private static JavaType plain(Class<?> type, String reader) {
    return new JavaType(ClassName.get(type), CodeBlock.of("$T.$L", ValueReader.class, reader));
  }
}
