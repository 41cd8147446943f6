package dev.docket.jdbc;

class H2RunningAheadTest extends RunningAheadContract {
  @Override
  Vendor vendor() {
    return Vendor.H2;
  }
}
