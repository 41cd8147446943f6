package dev.docket.querying;

import dev.docket.jdbc.Vendor;

class H2TimeTravelTest extends TimeTravelContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
