package dev.docket.internal.projection.query;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.projection.TestNode;
import dev.docket.testing.projection.TimeTravelContract;
import java.time.Clock;

class PostgresTimeTravelTest extends TimeTravelContract {
  @Override
  protected TestNode startNode(Clock clock) {
    return new RuntimeNode(
        DocketAssembly.start(
            DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL)).withClock(clock)));
  }
}
