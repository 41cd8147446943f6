package dev.docket.querying;

import dev.docket.jdbc.Vendor;
import dev.docket.runtime.DocketRuntime;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresQueryTest extends QueryContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }

  @Test
  void cachedAnswersAndCachedRowsFollowAnotherNodesWrites() {
    try (DocketRuntime other = DocketRuntime.start(settings)) {
      assertCacheIsRight("nodes", List.of(docket, other));
    }
  }
}
