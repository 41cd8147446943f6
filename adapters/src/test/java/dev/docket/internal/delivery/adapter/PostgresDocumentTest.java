package dev.docket.internal.delivery.adapter;

import dev.docket.internal.store.DatabaseVendor;

class PostgresDocumentTest extends DocumentContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }
}
