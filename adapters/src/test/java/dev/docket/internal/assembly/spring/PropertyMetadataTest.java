package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import dev.docket.spring.DocketProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import tools.jackson.databind.JsonNode;

/** What an IDE offers for {@code docket.*}. */
class PropertyMetadataTest {
  private static final Path FILE =
      Path.of("src/main/resources/META-INF/spring-configuration-metadata.json");

  private final Map<String, JsonNode> listed = new HashMap<>();

  @Test
  void everyBoundPropertyIsListedWithItsTypeAndDefault() throws Exception {
    for (JsonNode property : Json.parse(Files.readString(FILE)).path("properties")) {
      listed.put(property.path("name").asString(), property);
    }
    var nothing = new Binder(new MapConfigurationPropertySource());
    assertListed("docket", nothing.bindOrCreate("docket", DocketProperties.class));
  }

  private void assertListed(String prefix, Record settings) throws ReflectiveOperationException {
    for (var component : settings.getClass().getRecordComponents()) {
      String name = prefix + "." + DataObjectPropertyName.toDashedForm(component.getName());
      Object value = component.getAccessor().invoke(settings);
      if (value instanceof Record nested) {
        assertListed(name, nested);
        continue;
      }
      assertThat(listed).as(FILE.toString()).containsKey(name);
      assertThat(listed.get(name).path("type").asString())
          .containsIgnoringCase(component.getGenericType().getTypeName());
      if (value instanceof String || value instanceof Boolean) {
        assertThat(listed.get(name).path("defaultValue").asString()).isEqualTo(value.toString());
      }
    }
  }
}
