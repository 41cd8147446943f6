package dev.docket.maintenance;

import dev.docket.jdbc.Vendor;

class PostgresVerifyTest extends VerifyContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
