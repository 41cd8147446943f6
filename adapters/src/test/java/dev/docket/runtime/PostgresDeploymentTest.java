package dev.docket.runtime;

import dev.docket.jdbc.Vendor;

class PostgresDeploymentTest extends DeploymentContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
