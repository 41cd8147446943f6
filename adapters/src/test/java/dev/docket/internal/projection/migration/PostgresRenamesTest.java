package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class PostgresRenamesTest extends RenamesContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
