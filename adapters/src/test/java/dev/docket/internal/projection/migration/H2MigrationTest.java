package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class H2MigrationTest extends MigrationContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
