package dev.docket.internal.projection.query;

import dev.docket.internal.store.DatabaseVendor;

class H2TimeTravelTest extends TimeTravelContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
