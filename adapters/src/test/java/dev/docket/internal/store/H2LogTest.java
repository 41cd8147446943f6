package dev.docket.internal.store;

class H2LogTest extends LogContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.H2;
  }
}
