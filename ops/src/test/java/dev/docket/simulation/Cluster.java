package dev.docket.simulation;

import dev.docket.internal.store.WriteBehind;
import dev.docket.internal.support.Threads;
import dev.docket.runtime.DocketSettings;
import java.net.URI;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A world's nodes, with the clock, the network and the receiver that they share. */
final class Cluster implements AutoCloseable {
  final WallClock clock = new WallClock();
  final FlakyReceiver receiver;

  /** Runs the clients, and closes the nodes that have crashed. */
  final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("simulation"));

  private final Topology topology;
  private final CoverageCounts coverage;
  private final Choices choices;
  private final List<Slot> slots = new ArrayList<>();
  private final SimulatedNetwork network = new SimulatedNetwork();
  private final DocketSettings settings;

  /** A node's place. Whoever asks for the node during its restart waits, as behind a proxy. */
  private final class Slot {
    private final URI address = URI.create("http://node" + slots.size() + ".invalid");
    private SimulatedNode node;

    synchronized SimulatedNode node() {
      return node;
    }

    synchronized void start() {
      var injector = new FaultInjector(choices.nextLong(), coverage);
      node = new SimulatedNode(settings.with(network.from(injector)), injector);
      network.listen(address, node);
      node.advertise(address);
    }

    synchronized void restart(boolean clean) {
      SimulatedNode old = node;
      if (clean) {
        old.stop();
      } else {
        old.crash();
        threads.execute(old::stop);
        topology.onCrash().run();
      }
      coverage.count(clean ? "restarts" : "crashes");
      start();
    }
  }

  Cluster(long seed, Topology topology, CoverageCounts coverage) {
    this.topology = topology;
    this.coverage = coverage;
    choices = new Choices(seed);
    receiver = new FlakyReceiver(seed);
    settings =
        topology
            .settings()
            .withClock(clock.withZone(ZoneOffset.UTC))
            .with(receiver)
            .with(new WriteBehind.Threshold((int) Math.floorMod(seed, 3L)))
            .withCachedAggregates(choices.pick(List.of(1, 3, 100, 100)));
  }

  void start() {
    while (slots.size() < topology.nodes()) {
      var slot = new Slot();
      slot.start();
      slots.add(slot);
    }
  }

  int size() {
    return slots.size();
  }

  SimulatedNode node(int number) {
    return slots.get(number % size()).node();
  }

  void restart(int number, boolean clean) {
    slots.get(number % size()).restart(clean);
  }

  /** Ends the faults that are under way or waiting. */
  void heal() {
    slots.forEach(slot -> slot.node().injector.heal());
  }

  @Override
  public void close() {
    slots.forEach(slot -> slot.node().stop());
    threads.shutdown();
  }
}
