package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class PostgresVerifyTest extends VerifyContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
