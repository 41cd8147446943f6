package dev.docket.maintenance;

import dev.docket.jdbc.Vendor;

class H2VerifyTest extends VerifyContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
