package dev.docket.internal.delivery;

import dev.docket.internal.store.DatabaseVendor;
import org.junit.jupiter.api.Nested;

class OutboxTest {
  @Nested
  class OnH2 extends OutboxContract {
    @Override
    DatabaseVendor vendor() {
      return DatabaseVendor.H2;
    }
  }

  @Nested
  class OnPostgres extends OutboxContract {
    @Override
    DatabaseVendor vendor() {
      return DatabaseVendor.POSTGRESQL;
    }
  }
}
