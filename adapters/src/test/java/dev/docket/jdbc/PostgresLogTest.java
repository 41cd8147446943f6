package dev.docket.jdbc;

class PostgresLogTest extends LogContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }
}
