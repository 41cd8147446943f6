package dev.docket.simulation;

import com.github.benmanes.caffeine.cache.Cache;
import dev.docket.internal.support.Faults;
import dev.docket.simulation.agent.Stub;
import dev.docket.simulation.scheduler.Scheduler;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;

/** Runs worlds under the scheduler and in memory. It needs a {@link SimulationJvm}. */
final class SimulatedWorlds implements Worlds {
  SimulatedWorlds() {
    SharedH2.install();
    Executor direct = Runnable::run; // The default is the JDK's common pool.
    Stub.of("com.github.benmanes.caffeine.cache.Caffeine.getExecutor", none -> direct);
  }

  @Override
  public String run(long seed, int histories, Set<Feature> always, CoverageCounts coverage) {
    var digest = new AtomicReference<String>();
    Scheduler.run(
        seed,
        () -> {
          forgetReportedFaults();
          int nodes = List.of(1, 2, 3, 2).get(Math.floorMod(seed, 4));
          try (var main = new SharedH2(nodes > 1)) {
            var topology = new Topology(nodes, main.location, Map.of(), () -> {});
            digest.set(new World(seed, topology, coverage).run(histories, always));
          }
        });
    return digest.get();
  }

  /** A fault that an earlier world reported would draw no new id in this one. */
  private static void forgetReportedFaults() {
    try {
      Field recent = Faults.class.getDeclaredField("RECENT");
      recent.setAccessible(true);
      ((Cache<?, ?>) recent.get(null)).invalidateAll();
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
