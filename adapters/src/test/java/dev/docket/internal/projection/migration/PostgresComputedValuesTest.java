package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class PostgresComputedValuesTest extends ComputedValuesContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
