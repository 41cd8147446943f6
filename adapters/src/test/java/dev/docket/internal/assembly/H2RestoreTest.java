package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class H2RestoreTest extends RestoreContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
