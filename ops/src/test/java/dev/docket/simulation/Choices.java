package dev.docket.simulation;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices, and names that are never given twice. */
@SuppressWarnings("serial")
public final class Choices extends Random {
  private int names;

  /** The seed is mixed first, or neighbouring ones would begin alike. */
  public Choices(long seed) {
    super(new SplittableRandom(seed).nextLong());
  }

  boolean chance(int percent) {
    return nextInt(100) < percent;
  }

  <T> T pick(List<T> items) {
    return items.get(nextInt(items.size()));
  }

  String name(String prefix) {
    return prefix + ++names;
  }
}
