package dev.docket.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a.properties", "A,B.PROPERTIES", "a.yaml", "A.YML"})
  void aFileAsWindowsSavesItMeansTheSame(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "\uFEFFdocket.tenant: Zoë\r\n\r\n");
    assertThat(SettingsFile.read(file).get(0).getProperty("docket.tenant")).isEqualTo("Zoë");
  }

  @Test
  void aBrokenFileIsNamedAndNotQuoted() throws IOException {
    Path file = Files.writeString(folder.resolve("a.yaml"), "docket:\n  secret: hunter2: x\n");
    assertThatThrownBy(() -> SettingsFile.read(file))
        .isInstanceOf(StartupException.class)
        .hasMessage(file + " is not valid YAML at line 2.");
  }
}
