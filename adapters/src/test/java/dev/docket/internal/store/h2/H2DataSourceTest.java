package dev.docket.internal.store.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.store.DataSources;
import dev.docket.internal.store.SqlFaults;
import dev.docket.jdbc.Location;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2DataSourceTest {
  @Test
  void aDatabaseThatHasDiedOpensAgainWhateverItsOldSessionsDo(@TempDir Path folder)
      throws SQLException {
    DataSource source = DataSources.of(Location.folder(folder));
    Connection writer = source.getConnection();
    Statement idle = source.getConnection().createStatement();
    writer.createStatement().execute("create table kept as select 1");
    H2DataSource.sync(writer);
    H2DataSource.store(writer).closeImmediately();

    source.getConnection().close();
    assertThatThrownBy(() -> idle.execute("select * from kept"))
        .isInstanceOfSatisfying(
            SQLException.class,
            lost ->
                assertThat(SqlFaults.translate(lost))
                    .isInstanceOf(StoreUnavailableException.class));

    try (Connection again = source.getConnection()) {
      assertThat(again.createStatement().executeQuery("select * from kept").next()).isTrue();
      again.createStatement().execute("shutdown");
    }
  }
}
