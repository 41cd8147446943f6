package dev.docket.simulation;

import com.github.benmanes.caffeine.cache.Cache;
import dev.docket.internal.support.Faults;
import dev.docket.jdbc.Location;
import dev.docket.simulation.agent.Stub;
import dev.docket.simulation.scheduler.Scheduler;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Runs worlds under the scheduler and in memory. It needs a {@link SimulationJvm}. */
final class SimulatedWorlds implements Worlds {
  private static final List<Shape> SHAPES =
      List.of(
          new Shape(1, 1),
          new Shape(2, 2),
          new Shape(3, 2),
          new Shape(2, 1),
          new Shape(1, 2),
          new Shape(3, 1));

  /** An audit takes a third of a world's time. This is prime to the number of shapes. */
  private static final int AUDIT_ONE_IN = 5;

  private record Shape(int nodes, int logs) {}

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
          Shape shape = SHAPES.get(Math.floorMod(seed, SHAPES.size()));
          List<SharedH2> databases =
              Stream.generate(() -> new SharedH2(shape.nodes() > 1)).limit(shape.logs()).toList();
          try {
            List<Location> logs = databases.stream().<Location>map(each -> each.location).toList();
            var world = new World(seed, new Topology(shape.nodes(), logs, () -> {}), coverage);
            digest.set(world.run(histories, always, Math.floorMod(seed, AUDIT_ONE_IN) == 1));
          } finally {
            databases.forEach(SharedH2::close);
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
