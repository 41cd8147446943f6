package dev.docket.internal.delivery.adapter;

import dev.docket.internal.store.DatabaseVendor;

class H2DocumentTest extends DocumentContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
