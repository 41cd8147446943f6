package dev.docket.value;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;

/**
 * Reads and writes plain values token by token, so that no setting of a Jackson 3 mapper can round
 * a decimal or drop a null.
 */
final class Jackson3Values {
  private Jackson3Values() {}

  static final class Serializer extends ValueSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
      write(value instanceof AnyValue any ? any.value() : value, generator);
    }
  }

  static final class ValuesDeserializer extends ValueDeserializer<Values> {
    @Override
    public Values deserialize(JsonParser parser, DeserializationContext context) {
      return read(parser) instanceof Values values
          ? values
          : context.reportInputMismatch(Values.class, "An object is needed here");
    }
  }

  static final class AnyValueDeserializer extends ValueDeserializer<AnyValue> {
    @Override
    public AnyValue deserialize(JsonParser parser, DeserializationContext context) {
      return new AnyValue(read(parser));
    }

    @Override
    public AnyValue getNullValue(DeserializationContext context) {
      return AnyValue.NULL;
    }

    @Override
    public @Nullable AnyValue getAbsentValue(DeserializationContext context) {
      return null;
    }
  }

  private static void write(@Nullable Object value, JsonGenerator generator) {
    if (value instanceof String text) {
      generator.writeString(text);
    } else if (value instanceof Long whole) {
      // As a parser would give it, since a tree of an int is not equal to a tree of a long.
      if (whole == whole.intValue()) {
        generator.writeNumber(whole.intValue());
      } else {
        generator.writeNumber(whole);
      }
    } else if (value instanceof Values members) {
      generator.writeStartObject();
      members.forEach((name, member) -> write(member, generator.writeName(name)));
      generator.writeEndObject();
    } else if (value instanceof List<?> items) {
      generator.writeStartArray();
      items.forEach(item -> write(item, generator));
      generator.writeEndArray();
    } else if (value instanceof Boolean flag) {
      generator.writeBoolean(flag);
    } else if (value instanceof BigDecimal decimal && decimal.scale() == 0) {
      generator.writeNumber(decimal.unscaledValue());
    } else if (value instanceof BigDecimal decimal) {
      generator.writeNumber(decimal);
    } else {
      generator.writeNull();
    }
  }

  private static @Nullable Object read(JsonParser parser) {
    return switch (parser.currentToken()) {
      // A delegating creator's parser has passed the object's start.
      case START_OBJECT, PROPERTY_NAME, END_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        if (parser.isExpectedStartObjectToken()) {
          parser.nextToken();
        }
        for (; parser.hasToken(JsonToken.PROPERTY_NAME); parser.nextToken()) {
          String name = parser.currentName();
          parser.nextToken();
          members.put(name, read(parser));
        }
        yield new Values(members);
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield Collections.unmodifiableList(items);
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> PlainValues.number(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }
}
