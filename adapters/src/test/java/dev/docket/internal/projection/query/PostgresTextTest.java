package dev.docket.internal.projection.query;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.projection.TestNode;
import dev.docket.testing.projection.TextContract;

class PostgresTextTest extends TextContract {
  @Override
  protected TestNode startNode() {
    return new RuntimeNode(
        DocketAssembly.start(DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL))));
  }
}
