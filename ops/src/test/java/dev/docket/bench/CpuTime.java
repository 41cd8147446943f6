package dev.docket.bench;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processor time that some processes have used so far. */
record CpuTime(Map<Long, Duration> byProcess) {
  static CpuTime of(Stream<ProcessHandle> processes) {
    return new CpuTime(
        processes.collect(
            Collectors.toMap(
                ProcessHandle::pid,
                process -> process.info().totalCpuDuration().orElse(Duration.ZERO))));
  }

  /** A process that has ended in between is left out. */
  double microsSince(CpuTime earlier) {
    return byProcess.entrySet().stream()
        .map(
            now ->
                now.getValue().minus(earlier.byProcess.getOrDefault(now.getKey(), Duration.ZERO)))
        .mapToDouble(used -> Math.max(0, used.toNanos() / 1e3))
        .sum();
  }
}
