package dev.docket.simulation;

import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.simulation.checker.History.Attempt;
import dev.docket.simulation.scheduler.Scheduler;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Accepts, defers, rejects or throws, as the seed says for each attempt at each effect. */
final class FlakyReceiver implements EffectAdapter {
  private final long seed;
  private final Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();

  FlakyReceiver(long seed) {
    this.seed = seed;
  }

  @Override
  public String name() {
    return "flaky@1";
  }

  @Override
  public Outcome deliver(Delivery delivery) throws IOException {
    String slip = delivery.text("slip").orElseThrow();
    int roll = new SplittableRandom(Objects.hash(seed, slip, delivery.attempt())).nextInt(10);
    attempts.add(new Attempt(delivery.tenant(), slip, delivery.effectId(), roll > 3));
    Scheduler.delay(roll * 300_000L);
    return switch (roll) {
      case 0 -> throw new IOException("The receiver hung up");
      case 1, 2 -> Outcome.passing("BUSY", "Try later.");
      case 3 -> Outcome.permanent("REJECTED", "No.");
      default -> Outcome.delivered();
    };
  }

  /** The attempts since the last call. */
  List<Attempt> take() {
    return Stream.generate(attempts::poll).takeWhile(Objects::nonNull).toList();
  }
}
