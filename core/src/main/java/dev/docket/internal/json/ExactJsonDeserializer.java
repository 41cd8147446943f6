package dev.docket.internal.json;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ValueDeserializer;

/**
 * Lets an application's Jackson 3 mapper read an {@link ExactJson} member, by delegating to
 * Docket's mapper.
 */
final class ExactJsonDeserializer extends ValueDeserializer<Object> {
  private final ObjectReader reader;

  ExactJsonDeserializer() {
    this(Json.MAPPER.constructType(JsonNode.class));
  }

  private ExactJsonDeserializer(JavaType type) {
    reader = Json.MAPPER.readerFor(type).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  @Override
  public ValueDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) {
    return property == null ? this : new ExactJsonDeserializer(property.getType());
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    return reader.readValue(parser);
  }

  @Override
  public @Nullable Object getNullValue(DeserializationContext context) {
    return reader.readValue("null");
  }

  @Override
  public @Nullable Object getAbsentValue(DeserializationContext context) {
    return null;
  }
}
