package dev.docket.deploying;

import dev.docket.jdbc.Vendor;

class PostgresWaitingEffectsTest extends WaitingEffectsContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
