package dev.docket.internal.projection.query;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.DatabaseVendor;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresQueryTest extends QueryContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }

  @Test
  void cachedAnswersAndCachedRowsFollowAnotherNodesWrites() {
    try (DocketAssembly other = DocketAssembly.start(settings)) {
      assertCacheIsRight("nodes", List.of(docket, other));
    }
  }
}
