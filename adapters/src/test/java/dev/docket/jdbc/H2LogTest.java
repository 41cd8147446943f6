package dev.docket.jdbc;

class H2LogTest extends LogContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
