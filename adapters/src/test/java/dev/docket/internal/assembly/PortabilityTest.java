package dev.docket.internal.assembly;

import dev.docket.api.Docket;
import dev.docket.fixtures.conformance.PortabilitySuite;
import dev.docket.fixtures.conformance.SampleStories;
import dev.docket.fixtures.conformance.Story;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.runtime.DocketRuntime;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Nested;

/** Three industries on two databases, with one runtime. */
class PortabilityTest {
  abstract static class On extends PortabilitySuite {
    private final DatabaseVendor vendor;
    private final Story story;

    On(DatabaseVendor vendor, Story story) {
      this.vendor = vendor;
      this.story = story;
    }

    @Override
    protected Docket start(Clock clock, List<Object> adapters) {
      return TestRuntimes.start(vendor, clock, adapters);
    }

    @Override
    protected void deliverDue() {
      ((DocketRuntime) docket).deliverDue();
    }

    @Override
    protected Story story() {
      return story;
    }
  }

  @Nested
  class LedgerOnH2 extends On {
    LedgerOnH2() {
      super(DatabaseVendor.H2, SampleStories.ledger());
    }
  }

  @Nested
  class ShippingOnH2 extends On {
    ShippingOnH2() {
      super(DatabaseVendor.H2, SampleStories.shipping());
    }
  }

  @Nested
  class ClinicOnH2 extends On {
    ClinicOnH2() {
      super(DatabaseVendor.H2, SampleStories.clinic());
    }
  }

  @Nested
  class LedgerOnPostgres extends On {
    LedgerOnPostgres() {
      super(DatabaseVendor.POSTGRESQL, SampleStories.ledger());
    }
  }

  @Nested
  class ShippingOnPostgres extends On {
    ShippingOnPostgres() {
      super(DatabaseVendor.POSTGRESQL, SampleStories.shipping());
    }
  }

  @Nested
  class ClinicOnPostgres extends On {
    ClinicOnPostgres() {
      super(DatabaseVendor.POSTGRESQL, SampleStories.clinic());
    }
  }
}
