package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.error.StartupException;
import dev.docket.internal.blueprint.source.LookalikeSpaces;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.env.PropertiesPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads {@code --config}. Boot's own search would take the path for a pattern, and a properties
 * file for Latin-1. The file may hold secrets, so no message quotes it.
 */
final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern QUOTED_VALUE =
      Pattern.compile("[^=:\\s]++\\s*+[=:]\\s*+([\"']).*\\1");
  private static final Pattern LOST_BACKSLASH =
      Pattern.compile("\\\\(?![tnrfu])[\\p{L}\\p{N}]|\\b[A-Za-z]:\\\\\\p{L}");
  private static final Pattern TRAILING_SPACES = Pattern.compile("(?m)(?<![\\\\ \\t])[ \\t]++$");

  private SettingsFile() {}

  static List<PropertySource<?>> read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new StartupException("There is no settings file " + file + ".");
    }
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new StartupException(file + " is larger than " + MAX_BYTES + " bytes.");
      }
      var content = new StringWriter();
      try (Reader reader = new YamlUnicodeReader(Files.newInputStream(file))) {
        reader.transferTo(content);
      }
      String text = content.toString();
      boolean yaml = file.toString().matches("(?is).*\\.ya?ml");
      checkLines(file, text, yaml);
      return List.of(new PropertiesPropertySource("file", yaml ? yaml(text) : properties(text)));
    } catch (MarkedYAMLException malformed) {
      int line = malformed.getProblemMark().getLine() + 1;
      throw new StartupException(file + " is not valid YAML at line " + line + ".", malformed);
    } catch (IOException | YAMLException | IllegalArgumentException failure) {
      throw new StartupException(file + " cannot be read as settings in UTF-8.", failure);
    }
  }

  /** Refuses lines that the format would read differently from how they look. */
  private static void checkLines(Path file, String text, boolean yaml) {
    List<String> lines = text.lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index).strip();
      String fault =
          LookalikeSpaces.findFirst(yaml ? line.split(" #", 2)[0] : line)
              .map(LookalikeSpaces::describe)
              .orElse(yaml ? null : propertyError(line));
      if (fault != null && !line.startsWith("#") && !line.startsWith("!")) {
        throw new StartupException(file + ":" + (index + 1) + ": " + fault);
      }
    }
  }

  private static @Nullable String propertyError(String line) {
    if (QUOTED_VALUE.matcher(line).matches()) {
      return "The quotes would be part of the value. Take them off, or put a backslash before the first.";
    }
    return LOST_BACKSLASH.matcher(line.replace("\\\\", "")).find()
        ? "A single backslash would be lost. Write it twice, or use / in a path."
        : null;
  }

  /** Drops trailing spaces, which are invisible and would change a path or a secret. */
  private static Properties properties(String text) throws IOException {
    var properties = new Properties();
    properties.load(new StringReader(TRAILING_SPACES.matcher(text).replaceAll("")));
    return properties;
  }

  private static Properties yaml(String text) {
    var reader = new TextualYaml();
    reader.setResources(new ByteArrayResource(text.getBytes(UTF_8)));
    return requireNonNull(reader.getObject());
  }

  /** Keeps values as they are written. YAML 1.1 would make 0123 into 83, and NO into false. */
  private static final class TextualYaml extends YamlPropertiesFactoryBean {
    @Override
    protected Yaml createYaml() {
      var loading = new LoaderOptions();
      loading.setAllowDuplicateKeys(false);
      var dumping = new DumperOptions();
      var resolver =
          new Resolver() {
            @Override
            protected void addImplicitResolvers() {
              addImplicitResolver(Tag.MERGE, MERGE, "<");
              addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            }
          };
      return new Yaml(
          new SafeConstructor(loading), new Representer(dumping), dumping, loading, resolver);
    }
  }
}
