package dev.docket.internal.projection.cluster;

import dev.docket.fixtures.admission.AdmissionStoreContract;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.tenancy.DirectoryModel;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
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

    abstract DatabaseVendor vendor();

    @BeforeAll
    void open() {
      Location location = TestDatabases.create(vendor());
      engine =
          new Engine(
              DocketSettings.of(location).withCachedAggregates(1),
              List.of(ReceiptIndex.MODEL, ClusterIndex.MODEL, DirectoryModel.MODEL));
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
    DatabaseVendor vendor() {
      return DatabaseVendor.H2;
    }
  }

  @Nested
  class OnPostgresql extends OnLog {
    @Override
    DatabaseVendor vendor() {
      return DatabaseVendor.POSTGRESQL;
    }
  }
}
