package dev.docket.internal.cli.program;

import dev.docket.api.Docket;
import dev.docket.fixtures.scenario.Sandbox;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The real runtime on an in-memory database. It reads no configuration, so no effect can reach a
 * target.
 */
final class MemorySandbox implements Sandbox {
  private final DocketRuntime runtime;

  MemorySandbox(Clock clock, List<Object> adapters) {
    runtime =
        DocketRuntime.start(
            DocketSettings.of(Location.memory()).withClock(clock).withAll(adapters));
  }

  @Override
  public Docket docket() {
    return runtime;
  }

  @Override
  public Optional<Instant> deliverDue() {
    return runtime.deliverDue();
  }

  @Override
  public void close() {
    runtime.close();
  }
}
