package dev.docket.server;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertiesPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.FileSystemResource;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * Reads {@code --config}. Boot's own search would take the path for a pattern, and a properties
 * file for Latin-1. The file may hold secrets, so no message quotes it.
 */
final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;

  private SettingsFile() {}

  static List<PropertySource<?>> read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new StartupException("There is no settings file " + file + ".");
    }
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new StartupException(file + " is larger than " + MAX_BYTES + " bytes.");
      }
      if (file.toString().matches("(?is).*\\.ya?ml")) {
        return new YamlPropertySourceLoader().load("file", new FileSystemResource(file));
      }
      var properties = new Properties();
      try (Reader text = new YamlUnicodeReader(Files.newInputStream(file))) {
        properties.load(text);
      }
      return List.of(new PropertiesPropertySource("file", properties));
    } catch (MarkedYAMLException malformed) {
      int line = malformed.getProblemMark().getLine() + 1;
      throw new StartupException(file + " is not valid YAML at line " + line + ".", malformed);
    } catch (IOException | YAMLException | IllegalArgumentException failure) {
      throw new StartupException(file + " cannot be read as settings in UTF-8.", failure);
    }
  }
}
