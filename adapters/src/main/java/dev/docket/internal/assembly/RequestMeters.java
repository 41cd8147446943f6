package dev.docket.internal.assembly;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.support.Faults;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times requests. No label holds text that a caller chose: an action that the live
 * program lacks is labelled {@value #UNKNOWN}, and an action's counters are removed when the action
 * is.
 */
final class RequestMeters {
  private static final String UNKNOWN = "(unknown)";
  private static final String SEVERAL = "(several)";
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Supplier<Program> lastProgram;
  private final Map<Key, Timer> timers = new ConcurrentHashMap<>();
  private final Map<Key, Counter> counters = new ConcurrentHashMap<>();
  private volatile @Nullable String revision;

  private record Key(String name, String outcome) {}

  RequestMeters(MeterRegistry registry, Supplier<Program> lastProgram) {
    this.registry = registry;
    this.lastProgram = lastProgram;
  }

  void record(
      Request<?> request, @Nullable Object answer, @Nullable Throwable failure, long nanos) {
    String outcome = outcome(answer, failure);
    timers
        .computeIfAbsent(new Key(request.getClass().getSimpleName(), outcome), this::timer)
        .record(nanos, TimeUnit.NANOSECONDS);
    if (request instanceof ExecuteActions execute) {
      counters.computeIfAbsent(new Key(action(execute), outcome), this::counter).increment();
    }
  }

  static String outcome(@Nullable Object answer, @Nullable Throwable failure) {
    if (answer instanceof ActionRecord record) {
      return record.deduped() ? "deduped" : record.status().name().toLowerCase(Locale.ROOT);
    }
    if (failure == null) {
      return "ok";
    }
    Problem problem = Faults.problem(failure);
    if (problem.is(ErrorCode.OVERLOADED)) {
      return "overloaded";
    }
    return problem.status() >= 500 ? "failed" : "refused";
  }

  String action(ExecuteActions execute) {
    Program program = lastProgram.get();
    if (!program.blueprint().revision().equals(revision)) {
      removeRetiredActions(program);
    }
    List<ActionCommand> commands = execute.request().commands();
    if (commands.isEmpty()) {
      return UNKNOWN;
    }
    String sent = commands.get(0).action();
    if (!commands.stream().allMatch(command -> command.action().equals(sent))) {
      return SEVERAL;
    }
    String name = ActionAliases.normalise(sent);
    return program.blueprint().actions().containsKey(name) ? name : UNKNOWN;
  }

  private void removeRetiredActions(Program program) {
    revision = program.blueprint().revision();
    counters.forEach(
        (key, counter) -> {
          if (!key.name().startsWith("(")
              && !program.blueprint().actions().containsKey(key.name())) {
            counters.remove(key);
            registry.remove(counter);
          }
        });
  }

  private Timer timer(Key key) {
    return Timer.builder("docket.requests")
        .description("Commands and queries, from their arrival to their answer")
        .tags("request", key.name(), "outcome", key.outcome())
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  private Counter counter(Key key) {
    return Counter.builder("docket.actions")
        .description("Requests to execute")
        .tags("action", key.name(), "outcome", key.outcome())
        .register(registry);
  }
}
