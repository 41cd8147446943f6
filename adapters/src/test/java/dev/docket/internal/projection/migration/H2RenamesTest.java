package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class H2RenamesTest extends RenamesContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
