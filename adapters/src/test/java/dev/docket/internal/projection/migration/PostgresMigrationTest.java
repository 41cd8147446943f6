package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class PostgresMigrationTest extends MigrationContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
