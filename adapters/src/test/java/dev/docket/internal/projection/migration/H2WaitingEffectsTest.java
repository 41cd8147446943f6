package dev.docket.internal.projection.migration;

import dev.docket.internal.store.DatabaseVendor;

class H2WaitingEffectsTest extends WaitingEffectsContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
