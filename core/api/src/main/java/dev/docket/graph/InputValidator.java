package dev.docket.graph;

import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import dev.docket.internal.request.ProtocolLimits;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Checks a run's input against its type. An error names the place in the input and never quotes a
 * value.
 */
final class InputValidator {
  private InputValidator() {}

  static Optional<String> faultIn(PayloadType type, JsonNode value) {
    return check(type, value).map(violation -> "input" + violation);
  }

  private static Optional<String> check(PayloadType type, JsonNode value) {
    if (type instanceof RecordType record) {
      return value.isObject() ? checkFields(record, value) : Optional.of(": must be an object");
    }
    if (type instanceof ArrayType array) {
      return value.isArray() ? checkItems(array, value) : Optional.of(": must be an array");
    }
    if (type instanceof EnumType choice) {
      boolean listed = value.isString() && choice.labels().contains(value.stringValue());
      return listed ? Optional.empty() : Optional.of(": must be one of " + choice.labels());
    }
    Primitive primitive = (Primitive) type;
    return accepts(primitive, value)
        ? Optional.empty()
        : Optional.of(": must be of type " + GraphEncoder.wireName(primitive));
  }

  private static boolean accepts(Primitive type, JsonNode value) {
    return switch (type) {
      case NULL -> value.isNull();
      case BOOLEAN -> value.isBoolean();
      case INTEGER -> JsonCursor.isWhole(value);
      case NUMBER -> value.isNumber();
      case STRING -> value.isString();
    };
  }

  private static Optional<String> checkItems(ArrayType type, JsonNode array) {
    for (int i = 0; i < array.size(); i++) {
      Optional<String> violation = check(type.items(), array.get(i));
      if (violation.isPresent()) {
        return Optional.of("[" + i + "]" + violation.get());
      }
    }
    return Optional.empty();
  }

  private static Optional<String> checkFields(RecordType type, JsonNode object) {
    for (var field : type.fields().entrySet()) {
      JsonNode member = object.get(field.getKey());
      if (member != null) {
        Optional<String> violation = check(field.getValue().type(), member);
        if (violation.isPresent()) {
          return Optional.of("." + field.getKey() + violation.get());
        }
      } else if (field.getValue().required()) {
        return Optional.of(": lacks the required field " + ProtocolLimits.quote(field.getKey()));
      }
    }
    return object.propertyNames().stream()
        .filter(name -> !type.fields().containsKey(name))
        .findFirst()
        .map(name -> ": has the undeclared field " + ProtocolLimits.quote(name));
  }
}
