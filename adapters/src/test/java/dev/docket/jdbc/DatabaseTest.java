package dev.docket.jdbc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @TempDir Path folder;

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    Location location = Location.folder(folder);
    Database.open(location).close();
    try (Connection connection = location.dataSource().getConnection()) {
      connection.createStatement().execute("update docket_head set format = 2");
      assertThatThrownBy(() -> Database.open(location))
          .isInstanceOf(StartupException.class)
          .hasMessage(
              "This log is in format 2, and this Docket reads up to format 1. Upgrade Docket.");
      connection.createStatement().execute("shutdown");
    }
  }

  @Test
  void aFileIsNoDataFolder() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> Database.open(Location.folder(file)))
        .isInstanceOf(StartupException.class)
        .hasMessageEndingWith("is a file.");
    assertThatThrownBy(() -> Database.open(Location.folder(file.resolve("inner"))))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("cannot be created");
  }

  @Test
  void aWrongUrlIsNotRepeated() {
    assertThatThrownBy(() -> Location.url("jdbc:mysql://db/x?password=hunter2"))
        .isInstanceOf(StartupException.class)
        .hasMessageNotContaining("hunter2");
  }
}
