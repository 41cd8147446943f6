package dev.docket.internal.projection.query;

import dev.docket.internal.store.DatabaseVendor;
import dev.docket.runtime.DocketRuntime;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresQueryTest extends QueryContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }

  @Test
  void cachedAnswersAndCachedRowsFollowAnotherNodesWrites() {
    try (DocketRuntime other = DocketRuntime.start(settings)) {
      assertCacheIsRight("nodes", List.of(docket, other));
    }
  }
}
