package dev.docket.deploying;

import dev.docket.jdbc.Vendor;

class PostgresComputedValuesTest extends ComputedValuesContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
