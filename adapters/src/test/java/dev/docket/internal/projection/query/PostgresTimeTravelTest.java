package dev.docket.internal.projection.query;

import dev.docket.internal.store.DatabaseVendor;

class PostgresTimeTravelTest extends TimeTravelContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
