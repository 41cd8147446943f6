package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class H2VerifyTest extends VerifyContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
