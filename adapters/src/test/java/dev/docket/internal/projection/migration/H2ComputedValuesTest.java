package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class H2ComputedValuesTest extends ComputedValuesContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
