package dev.docket.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link Jackson3Values} is to Jackson 3, for an application's Jackson 2 mapper. */
final class Jackson2Values {
  private static final ObjectMapper EXACT =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private Jackson2Values() {}

  static final class Serializer extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator generator, SerializerProvider provider)
        throws IOException {
      Object plain = value instanceof AnyValue any ? any.value() : value;
      EXACT.writeValue(generator, plain instanceof Values map ? new LinkedHashMap<>(map) : plain);
    }
  }

  static final class ValuesDeserializer extends JsonDeserializer<Values> {
    @Override
    public Values deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Values.of(EXACT.readValue(parser, Map.class));
    }
  }

  static final class AnyValueDeserializer extends JsonDeserializer<AnyValue> {
    @Override
    public AnyValue deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return new AnyValue(EXACT.readValue(parser, Object.class));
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
}
