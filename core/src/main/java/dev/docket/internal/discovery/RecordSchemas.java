package dev.docket.internal.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.AnyValue;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Derives the schemas of Docket's answers from their records, so that the two cannot drift apart.
 */
record RecordSchemas(ObjectNode schemas) {
  /** Adds the record's schema and those of all records within it. */
  private ObjectNode add(Class<?> record) {
    Class<?> outer = record.getEnclosingClass();
    String name = (outer == null ? "" : outer.getSimpleName() + ".") + record.getSimpleName();
    if (!schemas.has(name)) {
      addMembers(record, schemas.putObject(name).put("type", "object"));
    }
    return JsonSchemas.reference(name);
  }

  private void addMembers(Class<?> record, ObjectNode schema) {
    for (RecordComponent component : record.getRecordComponents()) {
      Method accessor = component.getAccessor();
      if (accessor.isAnnotationPresent(JsonUnwrapped.class)) {
        addMembers(component.getType(), schema);
        continue;
      }
      JsonProperty renamed = accessor.getAnnotation(JsonProperty.class);
      String name =
          renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
      ObjectNode member = of(component.getGenericType());
      boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
      JsonInclude include = accessor.getAnnotation(JsonInclude.class);
      include = include == null ? record.getAnnotation(JsonInclude.class) : include;
      boolean always = include == null ? !nullable : include.value() == JsonInclude.Include.ALWAYS;
      schema
          .withObjectProperty("properties")
          .set(name, always && nullable ? JsonSchemas.orNull(member) : member);
      if (always) {
        schema.withArrayProperty("required").add(name);
      }
    }
  }

  /** An interface, and a record that writes its own JSON, is any object. */
  ObjectNode of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      ObjectNode member = of(arguments[arguments.length - 1]);
      return generic.getRawType().equals(List.class)
          ? typed("array").set("items", member)
          : typed("object").set("additionalProperties", member);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isEnum()) {
      return typed("string").set("enum", Json.tree(plain.getEnumConstants()));
    }
    if (plain.isInterface()
        || Stream.of(plain.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class))) {
      return JsonSchemas.openObject();
    }
    if (plain.isRecord() && plain != AnyValue.class) {
      return add(plain);
    }
    return switch (plain.getSimpleName()) {
      case "String" -> typed("string");
      case "byte[]" -> typed("string").put("contentEncoding", "base64");
      case "Instant" -> typed("string").put("format", "date-time");
      case "boolean", "Boolean" -> typed("boolean");
      case "int", "Integer" -> typed("integer");
      case "long", "Long" -> typed("integer").put("format", "int64");
      case "Values" -> JsonSchemas.openObject();
      case "AnyValue", "Object" -> Json.object();
      default -> throw new IllegalArgumentException("No schema for " + plain.getName());
    };
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
