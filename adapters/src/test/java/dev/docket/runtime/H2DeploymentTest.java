package dev.docket.runtime;

import dev.docket.jdbc.Vendor;

class H2DeploymentTest extends DeploymentContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
