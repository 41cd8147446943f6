package dev.docket.maintenance;

import dev.docket.jdbc.Vendor;

class PostgresRestoreTest extends RestoreContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
