package dev.docket.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * Lets an application's Jackson 2 mapper read and write an {@link ExactJson} member, by passing it
 * as text to and from Docket's mapper.
 */
final class Jackson2ExactJson {
  private static final JsonMapper EXACT =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Jackson2ExactJson() {}

  static final class Serializer extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator generator, SerializerProvider provider)
        throws IOException {
      EXACT.readTree(Json.bytes(value)).serialize(generator, provider);
    }
  }

  static final class Deserializer extends JsonDeserializer<Object>
      implements ContextualDeserializer {
    private final JavaType type;

    Deserializer() {
      this(JsonNode.class.getName());
    }

    private Deserializer(String canonicalType) {
      type = Json.MAPPER.getTypeFactory().constructFromCanonical(canonicalType);
    }

    @Override
    public JsonDeserializer<?> createContextual(
        DeserializationContext context, @Nullable BeanProperty property) {
      return property == null ? this : new Deserializer(property.getType().toCanonical());
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Json.MAPPER.readValue(EXACT.writeValueAsBytes(EXACT.readTree(parser)), type);
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
      return Json.MAPPER.readValue("null", type);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }
  }
}
