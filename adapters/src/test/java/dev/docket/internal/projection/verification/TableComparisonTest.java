package dev.docket.internal.projection.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.verification.TableComparison.RowDifference;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketSettings;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableComparisonTest {
  private static final ReadModelVersion IN_FORCE = new ReadModelVersion(901);
  private static final ReadModelVersion FROM_LOG = new ReadModelVersion(902);

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void aLongTextThatDiffersOnlyAtItsEndIsFoundUnderItsWholeKey(DatabaseVendor vendor) {
    try (var docket = DocketAssembly.start(DocketSettings.of(TestDatabases.create(vendor)))) {
      docket
          .engine()
          .store()
          .runJob(
              job -> {
                assertFindsTheEnd(job.sql());
                return null;
              });
    }
  }

  private static void assertFindsTheEnd(DSLContext sql) {
    String id = "k".repeat(250);
    String text = "é".repeat(5_000);
    for (ReadModelVersion version : List.of(IN_FORCE, FROM_LOG)) {
      sql.execute("create table " + version.name("t") + " (id varchar primary key, body varchar)");
      sql.execute("insert into " + version.name("t") + " values (?, ?)", id, text + "a");
    }
    var comparison = new TableComparison(sql, "t", IN_FORCE, FROM_LOG);
    assertThat(comparison.firstDifference(InstanceReadModel.MODEL)).isEmpty();

    sql.execute("update " + IN_FORCE.name("t") + " set body = ?", text + "b");

    assertThat(comparison.firstDifference(InstanceReadModel.MODEL))
        .contains(new RowDifference("t", Map.of("id", id), "differs from the log in body"));
  }
}
