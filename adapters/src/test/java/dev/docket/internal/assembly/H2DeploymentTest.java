package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class H2DeploymentTest extends DeploymentContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
