package dev.docket.maintenance;

import dev.docket.jdbc.Vendor;

class H2RestoreTest extends RestoreContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
