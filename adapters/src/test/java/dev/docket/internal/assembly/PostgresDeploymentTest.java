package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;

class PostgresDeploymentTest extends DeploymentContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
