package dev.docket.simulation;

import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.simulation.checker.History.Attempt;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;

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
    attempts.add(new Attempt(slip, delivery.effectId(), roll > 3));
    return switch (roll) {
      case 0 -> throw new IOException("The receiver hung up");
      case 1, 2 -> Outcome.passing("BUSY", "Try later.");
      case 3 -> Outcome.permanent("REJECTED", "No.");
      default -> Outcome.delivered();
    };
  }

  List<Attempt> attempts() {
    return List.copyOf(attempts);
  }
}
