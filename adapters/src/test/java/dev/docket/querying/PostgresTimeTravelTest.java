package dev.docket.querying;

import dev.docket.jdbc.Vendor;

class PostgresTimeTravelTest extends TimeTravelContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
