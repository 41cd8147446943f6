package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class PostgresRestoreTest extends RestoreContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
