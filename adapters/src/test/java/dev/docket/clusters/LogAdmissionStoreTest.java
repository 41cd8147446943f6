package dev.docket.clusters;

import dev.docket.admission.cluster.AdmissionStore;
import dev.docket.fixtures.admission.AdmissionStoreContract;
import dev.docket.jdbc.Location;
import dev.docket.jdbc.TestDatabases;
import dev.docket.jdbc.Vendor;
import dev.docket.receipts.ReceiptIndex;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.Engine;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/**
 * The store contract on the log. A cache of one makes the writer reload aggregates all the time.
 */
class LogAdmissionStoreTest {
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class OnLog extends AdmissionStoreContract {
    private Engine engine;
    private AdmissionStore store;

    abstract Vendor vendor();

    @BeforeAll
    void open() {
      Location location = TestDatabases.create(vendor());
      engine =
          new Engine(
              DocketSettings.of(location).withCachedAggregates(1),
              List.of(ReceiptIndex.MODEL, ClusterIndex.MODEL));
      store =
          new LogAdmissionStore(
              engine.store(), engine.writer(), engine.aggregates(), engine.live());
    }

    @AfterAll
    void close() {
      if (engine != null) {
        engine.close();
      }
    }

    @Override
    protected AdmissionStore store() {
      return store;
    }
  }

  @Nested
  class OnH2 extends OnLog {
    @Override
    Vendor vendor() {
      return Vendor.H2;
    }
  }

  @Nested
  class OnPostgresql extends OnLog {
    @Override
    Vendor vendor() {
      return Vendor.POSTGRESQL;
    }
  }
}
