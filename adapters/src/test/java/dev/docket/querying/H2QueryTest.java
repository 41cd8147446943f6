package dev.docket.querying;

import dev.docket.jdbc.Vendor;

class H2QueryTest extends QueryContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
