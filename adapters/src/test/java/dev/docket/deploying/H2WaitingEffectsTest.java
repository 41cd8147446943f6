package dev.docket.deploying;

import dev.docket.jdbc.Vendor;

class H2WaitingEffectsTest extends WaitingEffectsContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
