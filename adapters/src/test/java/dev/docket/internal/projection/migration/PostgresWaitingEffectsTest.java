package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class PostgresWaitingEffectsTest extends WaitingEffectsContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
