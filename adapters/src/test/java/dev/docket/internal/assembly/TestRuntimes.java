package dev.docket.internal.assembly;

import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.runtime.DocketSettings;
import java.time.Clock;
import java.util.List;

/** Dockets on new databases, for the suites. */
public final class TestRuntimes {
  private TestRuntimes() {}

  public static DocketAssembly start(DatabaseVendor vendor, Clock clock, List<Object> adapters) {
    return start(DocketSettings.of(TestDatabases.create(vendor)), clock, adapters);
  }

  public static DocketAssembly start(DocketSettings base, Clock clock, List<Object> adapters) {
    DocketSettings settings = base.withClock(clock);
    for (Object adapter : adapters) {
      settings = settings.with(adapter);
    }
    return DocketAssembly.start(settings);
  }
}
