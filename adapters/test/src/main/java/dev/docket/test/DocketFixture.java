package dev.docket.test;

import dev.docket.api.Docket;
import dev.docket.delivery.Targets;
import dev.docket.discovery.GetManifest;
import dev.docket.fixtures.scenario.ClockAdvancer;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.fixtures.scenario.StubAdapters;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.EvidenceStore;
import dev.docket.port.FunctionAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.PolicyAdapter;
import dev.docket.port.WebhookVerifier;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The clock and the outside world of a {@link DocketTest}. Effects, schedules and jobs wait until
 * the test calls {@link #deliverDue} or moves the clock.
 */
public final class DocketFixture {
  private static final Actor ADMIN = Actor.of("docket-test", "default", Roles.ADMIN);

  /** Stubs stand in for the first four. The others would reach a service or a disk. */
  private static final List<Class<?>> REPLACED =
      List.of(
          EffectAdapter.class,
          WebhookVerifier.class,
          PolicyAdapter.class,
          FunctionAdapter.class,
          EvidenceStore.class,
          Targets.class,
          CheckpointKey.class);

  private final DocketTest test;
  private final SettableClock clock;
  private final Supplier<DocketRuntime> runtime;

  /** Set once Spring has made the application's adapters, which may inject this fixture. */
  private volatile StubAdapters stubs = new StubAdapters(List.of());

  /**
   * @param runtime gives the Docket that was started with the settings from {@link #replace}
   */
  DocketFixture(DocketTest test, Supplier<DocketRuntime> runtime) {
    this.test = test;
    this.runtime = runtime;
    clock = new SettableClock(Instant.parse(test.now()));
  }

  /** What to start the Docket with, in place of the application's settings. */
  DocketSettings replace(DocketSettings given) {
    List<Object> real = new ArrayList<>(given.adapters());
    Stream.of(test.adapters()).forEach(type -> real.add(ReflectionSupport.newInstance(type)));
    stubs = new StubAdapters(List.copyOf(real));
    real.removeIf(adapter -> REPLACED.stream().anyMatch(port -> port.isInstance(adapter)));
    return DocketSettings.of(Location.memory())
        .withClock(clock)
        .withQueueLength(given.queueLength())
        .withAll(real)
        .withAll(stubs.adapters());
  }

  public Docket docket() {
    return runtime.get();
  }

  public Instant now() {
    return clock.instant();
  }

  /** Runs the effects, schedules and jobs that are due now, and those that they cause. */
  public void deliverDue() {
    advanceTo(now());
  }

  public void advance(Duration duration) {
    advanceTo(now().plus(duration));
  }

  /** Moves the clock forward, stopping for each effect and each firing of a schedule on the way. */
  public void advanceTo(Instant instant) {
    new ClockAdvancer(runtime.get()::deliverDue, clock, clock::set)
        .advanceTo(instant)
        .ifPresent(
            fault -> {
              throw new IllegalStateException(fault);
            });
  }

  /** Every attempt at an effect that would have left the process, in order. */
  public List<Delivery> deliveries() {
    return stubs.deliveries();
  }

  public List<Delivery> deliveries(String effect) {
    requireDeclared(effect);
    return deliveries().stream().filter(delivery -> delivery.name().equals(effect)).toList();
  }

  /** From now on the effect succeeds with this result, such as a map or a record. */
  public void reply(String effect, Object result) {
    Outcome outcome = new Outcome.Delivered(Json.tree(result));
    answer(effect, delivery -> outcome);
  }

  /** From now on the effect fails, and is not tried again. */
  public void fail(String effect, String code, String message) {
    answer(effect, delivery -> Outcome.permanent(code, message));
  }

  /** From now on this decides each attempt at the effect. */
  public void answer(String effect, Function<Delivery, Outcome> answer) {
    requireDeclared(effect);
    stubs.reply(effect, answer);
  }

  void reset() {
    stubs.reset();
  }

  /** Or a test of a misspelt effect's absence would pass. */
  private void requireDeclared(String effect) {
    List<String> declared =
        docket().call(new GetManifest(ADMIN)).actions().stream()
            .flatMap(action -> action.effects().stream())
            .distinct()
            .sorted()
            .toList();
    if (!declared.contains(effect)) {
      throw new IllegalArgumentException(
          "The program has no effect '" + effect + "'. It has " + declared + ".");
    }
  }
}
