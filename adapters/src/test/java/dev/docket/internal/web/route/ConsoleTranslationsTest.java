package dev.docket.internal.web.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleTranslationsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"de-AT, de", "fr pt-BR de, pt-br", "en-GB de, en", "fr, en"})
  void theFirstOfTheBrowsersLanguagesThatIsThereIsChosen(String languages, String chosen)
      throws IOException {
    Files.writeString(folder.resolve("de.json"), "{}");
    Files.writeString(folder.resolve("pt_BR.json"), "{}");

    assertThat(choose(languages).language()).isEqualTo(chosen);
  }

  @Test
  void aFileIsReadAsPeopleSaveIt() throws IOException {
    Files.writeString(folder.resolve("DE.JSON"), "\ufeff{\r\n\r\n\"Close\": \"Schließen\"}\r\n");
    Files.writeString(folder.resolve("._de.json"), "not JSON");

    assertThat(choose("de").messages().path("Close").stringValue()).isEqualTo("Schließen");
  }

  @ParameterizedTest
  @CsvSource({
    "de.json, {, is not JSON",
    "de.json, '{\"Close\": 1}', must map \"Close\" to a text",
    "de.json, [], must map each message",
    "de.json, '{\"In {zone}\": \"In {Zone}\"}', unknown placeholder {Zone}",
    "catalogue.json, {}, named by its language"
  })
  void aFaultyFileStopsTheStart(String name, String content, String reason) throws IOException {
    Files.writeString(folder.resolve(name), content);

    assertThatThrownBy(() -> choose("de"))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(name, reason);
  }

  private ConsoleTranslations.Translation choose(String languages) {
    return new ConsoleTranslations(folder.toString())
        .choose(Arrays.stream(languages.split(" ")).map(Locale::forLanguageTag).toList());
  }
}
