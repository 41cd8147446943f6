package dev.docket.deploying;

import dev.docket.jdbc.Vendor;

class H2ComputedValuesTest extends ComputedValuesContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
