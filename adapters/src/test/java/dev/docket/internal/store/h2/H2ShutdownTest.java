package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.store.Database;
import dev.docket.jdbc.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.util.List;
import org.jooq.DSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2ShutdownTest {
  @TempDir Path folder;

  @Test
  void aStopRewritesTheFileOnlyWhenMuchOfItIsDead() throws Exception {
    Path file = folder.resolve("docket.mv.db");
    Object first;
    try (var unused = Database.open(Location.folder(folder))) {
      first = identity(file);
    }
    assertThat(identity(file)).isEqualTo(first);

    try (var database = Database.open(Location.folder(folder));
        Connection connection = database.dedicated(List.of())) {
      DSLContext sql = database.sql(connection);
      sql.execute("create table churn (x int, text varchar)");
      for (int i = 0; i < 40; i++) {
        sql.execute("insert into churn values (?, ?)", i, "a".repeat(900_000));
      }
      connection.commit();
      database.vendor().sync(sql);
      sql.execute("delete from churn where x > 0");
      connection.commit();
      assertThat(Files.size(file)).isGreaterThan(30_000_000);
    }
    assertThat(identity(file)).isNotEqualTo(first);
    assertThat(Files.size(file)).isLessThan(2_000_000);
  }

  private static Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }
}
