package dev.docket.internal.projection.query;

import dev.docket.internal.store.DatabaseVendor;

class H2QueryTest extends QueryContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
