package dev.docket.internal.assembly;

import static dev.docket.runtime.DocketSettings.MAIN_LOG;
import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.delivery.subscription.FollowedLogs;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.PeriodicTask;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's logs, by name. A log that was down when the node started is not open until it answers.
 * Every list has {@code main} first, and then the others by name.
 */
public final class Logs implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(Logs.class);
  private static final Duration REOPEN_INTERVAL = Duration.ofSeconds(1);

  private final Map<String, Location> locations = new LinkedHashMap<>();
  private final BiFunction<String, Location, LogAssembly> assemble;
  private final LogEnrolment enrolment;
  private final Map<String, LogAssembly> open = new ConcurrentHashMap<>();
  private final List<Consumer<LogAssembly>> listeners = new ArrayList<>();
  private final PeriodicTask timer = new PeriodicTask("docket-logs");
  private final boolean detached;
  private boolean closed;

  /** Among a tool's adapters: its one log may be a copy of any of several, and is not checked. */
  public record Detached() {}

  Logs(DocketSettings settings, BiFunction<String, Location, LogAssembly> assemble) {
    this.assemble = assemble;
    detached = settings.logs().isEmpty() && settings.adapter(Detached.class).isPresent();
    locations.put(MAIN_LOG, settings.location());
    settings
        .logs()
        .forEach(
            (name, location) -> {
              locations.forEach(
                  (other, taken) -> {
                    if (taken.equals(location)) {
                      throw new StartupException(
                          "The logs %s and %s have the same database. Each needs its own."
                              .formatted(other, name));
                    }
                  });
              locations.put(name, location);
            });
    enrolment = new LogEnrolment(locations.keySet());
  }

  /**
   * Opens the logs that answer. It fails for a mistake in the settings, if no log answers, and if a
   * new one does not, since its URL has then never worked.
   */
  void start() {
    Map<String, RuntimeException> outages = new LinkedHashMap<>();
    for (String name : locations.keySet()) {
      try {
        open(name);
      } catch (RuntimeException failure) {
        boolean isNew = open.containsKey(MAIN_LOG) && !enrolment.isListed(name);
        if (isNew || !isOutage(failure)) {
          throw named(name, failure);
        }
        outages.put(name, failure);
      }
    }
    if (open.isEmpty()) {
      throw named(MAIN_LOG, requireNonNull(outages.get(MAIN_LOG)));
    }
    outages.forEach(
        (name, failure) ->
            LOG.error(
                "The log {} is down, so its tenants are refused until it answers. {}",
                name,
                failure.getMessage()));
    if (!outages.isEmpty()) {
      timer.start(REOPEN_INTERVAL, "The logs cannot be opened", this::reopen);
    }
  }

  private static boolean isOutage(RuntimeException failure) {
    return Faults.causes(failure)
        .anyMatch(
            cause ->
                cause instanceof SQLException
                    || cause instanceof StoreUnavailableException
                    || (cause instanceof RefusedException refused
                        && refused.problem().retryable()));
  }

  /** Says which log a failure is about, where there are several and its message does not. */
  private RuntimeException named(String name, RuntimeException failure) {
    return isSingle() || String.valueOf(failure.getMessage()).contains(" log ")
        ? failure
        : new StartupException("The log " + name + ": " + failure.getMessage(), failure);
  }

  /** Tries once to open each log that is not open. */
  private void reopen() {
    for (String name : locations.keySet()) {
      if (!open.containsKey(name) && !timer.isClosed()) {
        Faults.reporting(
                "The log " + name + " cannot be opened",
                () -> {
                  open(name);
                  LOG.info("The log {} is open", name);
                })
            .run();
      }
    }
  }

  private void open(String name) {
    Location location = requireNonNull(locations.get(name));
    Optional<LogAssembly> main = find(MAIN_LOG);
    if (!name.equals(MAIN_LOG)) {
      enrolment.checkFurther(name, location, main);
    }
    LogAssembly log = assemble.apply(name, location);
    try {
      if (name.equals(MAIN_LOG) && !detached) {
        enrolment.checkMain(log);
        open().forEach(further -> enrolment.enrol(log, further));
      } else if (main.isPresent()) {
        enrolment.enrol(main.get(), log);
      }
    } catch (RuntimeException | Error failure) {
      log.close();
      throw failure;
    }
    publish(log);
  }

  private synchronized void publish(LogAssembly log) {
    if (closed) {
      log.close();
      return;
    }
    open.put(log.name(), log);
    for (Consumer<LogAssembly> listener : listeners) {
      Faults.reporting("A part of a log did not start", () -> listener.accept(log)).run();
    }
  }

  /** Those of the settings, open or not. */
  public List<String> names() {
    return List.copyOf(locations.keySet());
  }

  public boolean isSingle() {
    return locations.size() == 1;
  }

  /** The log that holds the directory. Refuses as {@link #get} does. */
  public LogAssembly main() {
    return get(MAIN_LOG);
  }

  /** Refuses with {@code STORE_UNAVAILABLE} unless the log is open. */
  public LogAssembly get(String name) {
    LogAssembly log = open.get(name);
    if (log == null) {
      throw unavailable(name);
    }
    return log;
  }

  /**
   * As {@link #get}, but also refuses one of several logs that is known to be down. A request would
   * wait seconds for it, on a thread that the other logs' tenants need.
   */
  public LogAssembly reach(String name) {
    LogAssembly log = get(name);
    if (!isSingle() && !log.health().store()) {
      throw unavailable(name);
    }
    return log;
  }

  private RefusedException unavailable(String name) {
    return ErrorCode.STORE_UNAVAILABLE.refusal(
        locations.containsKey(name)
            ? "The log %s is unavailable. Try again.".formatted(name)
            : "This node was started without the log %s. Try another node.".formatted(name));
  }

  public Optional<LogAssembly> find(String name) {
    return Optional.ofNullable(open.get(name));
  }

  /** Every log. Refuses with {@code STORE_UNAVAILABLE} unless all are open. */
  public List<LogAssembly> all() {
    return locations.keySet().stream().map(this::get).toList();
  }

  /**
   * Every log of the directory. Refuses with {@code STORE_UNAVAILABLE} unless each answers, and if
   * another node has added one that this node lacks.
   */
  public List<LogAssembly> whole() {
    if (!detached) {
      reach(MAIN_LOG).tenants().furtherLogs().forEach(this::get);
    }
    return locations.keySet().stream().map(this::reach).toList();
  }

  /** The logs that are open. */
  public List<LogAssembly> open() {
    return locations.keySet().stream().flatMap(name -> find(name).stream()).toList();
  }

  /** The logs that are open and answer. */
  public List<LogAssembly> up() {
    return open().stream().filter(log -> log.health().store()).toList();
  }

  /** A log for what all have in common, such as the program. It answers, if any does. */
  public LogAssembly any() {
    LogAssembly main = open.get(MAIN_LOG);
    return main != null && (isSingle() || main.health().store())
        ? main
        : up().stream().findFirst().orElseGet(() -> open().get(0));
  }

  /** For event sources. One of several that does not answer is left out, so that it stalls none. */
  public FollowedLogs followed() {
    return new FollowedLogs(
        names(),
        name ->
            find(name)
                .filter(log -> isSingle() || log.health().store())
                .map(log -> log.engine().store()));
  }

  /** Gives the listener each log that is open, and later each one that opens. */
  public synchronized void onOpen(Consumer<LogAssembly> listener) {
    listeners.add(listener);
    open().forEach(listener);
  }

  @Override
  public void close() {
    var all = new CloseStack();
    synchronized (this) {
      open().stream().filter(log -> !closed).forEach(log -> all.add(log::close));
      closed = true;
    }
    all.add(timer::close);
    all.close();
  }
}
