package dev.docket.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The results of several rounds. */
final class Measurements {
  static final int ROUNDS = 5;

  private final List<Double> values = new ArrayList<>();
  private final List<long[]> latencies = new ArrayList<>();

  /** Something to time. */
  interface Work {
    void run() throws Exception;
  }

  void add(double value) {
    values.add(value);
  }

  void add(LoadGenerator.Round round) {
    values.add(round.perSecond());
    latencies.add(round.latenciesNanos());
  }

  double median() {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** The median, then the lowest and highest round. */
  String spread(String format) {
    return text(
        format + " (" + format + " to " + format + ")",
        median(),
        Collections.min(values),
        Collections.max(values));
  }

  /** Over all rounds' requests. */
  double percentileMs(int percent) {
    long[] all = latencies.stream().flatMapToLong(Arrays::stream).sorted().toArray();
    return all[(int) ((all.length - 1L) * percent / 100)] / 1e6;
  }

  static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /**
   * Times two kinds of call in turn, after a round of warming up, and prints the mean time of one
   * call of each.
   */
  static void compare(String measure, int calls, Work small, Work large) throws Exception {
    var sides = List.of(new Measurements(), new Measurements());
    for (int round = -1; round < ROUNDS; round++) {
      double[] seconds = new double[2];
      for (int call = 0; call < calls; call++) {
        seconds[0] += seconds(small);
        seconds[1] += seconds(large);
      }
      for (int side = 0; side < 2 && round >= 0; side++) {
        sides.get(side).add(seconds[side] * 1e3 / calls);
      }
    }
    row(
        measure,
        sides.get(0).spread("%.2f") + " ms",
        sides.get(1).spread("%.2f") + " ms",
        text("%.2f×", sides.get(1).median() / sides.get(0).median()));
  }

  static void table(String... headings) {
    System.out.println();
    row(headings);
    row(Collections.nCopies(headings.length, "---").toArray(String[]::new));
  }

  static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
