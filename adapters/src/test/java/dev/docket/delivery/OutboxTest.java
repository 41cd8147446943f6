package dev.docket.delivery;

import dev.docket.jdbc.Vendor;
import org.junit.jupiter.api.Nested;

class OutboxTest {
  @Nested
  class OnH2 extends OutboxContract {
    @Override
    Vendor vendor() {
      return Vendor.H2;
    }
  }

  @Nested
  class OnPostgres extends OutboxContract {
    @Override
    Vendor vendor() {
      return Vendor.POSTGRESQL;
    }
  }
}
