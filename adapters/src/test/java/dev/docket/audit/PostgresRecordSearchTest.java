package dev.docket.audit;

import dev.docket.jdbc.Location;
import dev.docket.jdbc.TestDatabases;
import dev.docket.jdbc.Vendor;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresRecordSearchTest extends RecordSearchContract {
  @Override
  Location create() {
    return TestDatabases.create(Vendor.POSTGRESQL);
  }

  @Test
  void nodesThatCatchUpAtOnceEachSeeTheirOwnWrites() {
    try (var other = new Jars(location, jars.program)) {
      other.tenant = jars.tenant;
      assertEachSeesItsWrites(List.of(jars, other, jars, other));
    }
  }
}
