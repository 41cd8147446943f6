package dev.docket.runtime;

import dev.docket.jdbc.TestDatabases;
import dev.docket.jdbc.Vendor;
import java.time.Clock;
import java.util.List;

/** Dockets on new databases, for the suites. */
public final class Runtimes {
  private Runtimes() {}

  public static DocketRuntime start(Vendor vendor, Clock clock, List<Object> adapters) {
    return start(DocketSettings.of(TestDatabases.create(vendor)), clock, adapters);
  }

  public static DocketRuntime start(DocketSettings base, Clock clock, List<Object> adapters) {
    DocketSettings settings = base.withClock(clock);
    for (Object adapter : adapters) {
      settings = settings.with(adapter);
    }
    return DocketRuntime.start(settings);
  }
}
