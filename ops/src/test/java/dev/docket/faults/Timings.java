package dev.docket.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How long writes stopped, for each kind of fault. */
final class Timings {
  private final Map<String, List<Duration>> byFault = new LinkedHashMap<>();

  static Duration of(Runnable action) {
    long began = System.nanoTime();
    action.run();
    return Duration.ofNanos(System.nanoTime() - began);
  }

  void add(String fault, Duration time) {
    byFault.computeIfAbsent(fault, key -> new ArrayList<>()).add(time);
  }

  void print() {
    byFault.forEach(
        (fault, times) -> {
          List<Double> seconds =
              times.stream().map(time -> time.toMillis() / 1e3).sorted().toList();
          System.out.printf(
              "Writes stopped at %s: least %.1f s, median %.1f s, most %.1f s, of %d%n",
              fault,
              seconds.get(0),
              seconds.get(seconds.size() / 2),
              seconds.get(seconds.size() - 1),
              seconds.size());
        });
  }
}
