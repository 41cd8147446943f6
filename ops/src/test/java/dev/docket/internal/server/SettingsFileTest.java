package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a.properties", "A,B.PROPERTIES", "a.yaml", "A.YML"})
  void aFileAsWindowsSavesItMeansTheSame(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "\uFEFFdocket.tenant: Zoë \r\n\r\n");
    assertThat(SettingsFile.read(file).get(0).getProperty("docket.tenant")).isEqualTo("Zoë");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0123", "NO", "1_000", "1.10", "12:30"})
  void aYamlValueStaysAsItIsWritten(String value) throws IOException {
    Path file = Files.writeString(folder.resolve("a.yaml"), "docket:\n  tenant: " + value);
    assertThat(SettingsFile.read(file).get(0).getProperty("docket.tenant")).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.yaml|docket.db:\u00A0hunter2|no-break space",
        "a.properties|docket.db\u00A0=hunter2|no-break space",
        "a.properties|docket.data=\"hunter2\"|quotes",
        "a.properties|docket.data=C:\\temp|backslash",
        "a.properties|docket.data=..\\data|backslash"
      })
  void aLineThatWouldBeMisreadIsRefused(String name, String line, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "# C:\\data\u00A0\n" + line);
    assertThatThrownBy(() -> SettingsFile.read(file))
        .hasMessageContainingAll(name + ":2: ", cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aBrokenFileIsNamedAndNotQuoted() throws IOException {
    Path file = Files.writeString(folder.resolve("a.yaml"), "docket:\n  secret: hunter2: x\n");
    assertThatThrownBy(() -> SettingsFile.read(file))
        .isInstanceOf(StartupException.class)
        .hasMessage(file + " is not valid YAML at line 2.");
  }
}
