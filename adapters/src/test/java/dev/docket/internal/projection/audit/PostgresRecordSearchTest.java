package dev.docket.internal.projection.audit;

import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresRecordSearchTest extends RecordSearchContract {
  @Override
  Location create() {
    return TestDatabases.create(DatabaseVendor.POSTGRESQL);
  }

  @Test
  void nodesThatCatchUpAtOnceEachSeeTheirOwnWrites() {
    try (var other = new AuditFixture(location, jars.program)) {
      other.tenant = jars.tenant;
      assertEachSeesItsWrites(List.of(jars, other, jars, other));
    }
  }
}
