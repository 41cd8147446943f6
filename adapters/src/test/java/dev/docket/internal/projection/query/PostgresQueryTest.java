package dev.docket.internal.projection.query;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.projection.QueryContract;
import dev.docket.testing.projection.TestNode;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresQueryTest extends QueryContract {
  private DocketSettings settings;

  @Override
  protected TestNode startNode(Clock clock) {
    settings = DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL)).withClock(clock);
    return new RuntimeNode(DocketAssembly.start(settings));
  }

  @Test
  void cachedAnswersAndCachedRowsFollowAnotherNodesWrites() {
    try (DocketAssembly other = DocketAssembly.start(settings)) {
      assertCacheIsRight("nodes", List.of(docket, other));
    }
  }
}
