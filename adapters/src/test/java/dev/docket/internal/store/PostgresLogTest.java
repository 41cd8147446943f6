package dev.docket.internal.store;

class PostgresLogTest extends LogContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
