package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * A node's logs, by name. A log that was down when the node started is not open until it answers.
 * Every list has {@code main} first, and then the others by name.
 */
public final class Logs implements AutoCloseable {

  private final DocketSettings settings;
  private final Map<String, Location> locations = new LinkedHashMap<>();
  private final Map<String, LogAssembly> open = new ConcurrentHashMap<>();
  private final CloseStack closeStack = new CloseStack();

  Logs(DocketSettings settings) {
    this.settings = settings;
    locations.put(DocketSettings.MAIN_LOG, settings.location());
    locations.putAll(settings.logs());
  }

  void start(BiFunction<String, DocketSettings, LogAssembly> assemble) {
    locations.forEach(
        (name, location) -> {
          LogAssembly log = assemble.apply(name, settings.withLocation(location));
          closeStack.add(log::close);
          open.put(name, log);
        });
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
    return get(DocketSettings.MAIN_LOG);
  }

  /** Refuses with {@code STORE_UNAVAILABLE} unless the log is open. */
  public LogAssembly get(String name) {
    LogAssembly log = open.get(name);
    if (log == null) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal("The log " + name + " is unavailable.");
    }
    return log;
  }

  public Optional<LogAssembly> find(String name) {
    return Optional.ofNullable(open.get(name));
  }

  /** Every log. Refuses with {@code STORE_UNAVAILABLE} unless all are open. */
  public List<LogAssembly> all() {
    return locations.keySet().stream().map(this::get).toList();
  }

  /** The logs that are open. */
  public List<LogAssembly> open() {
    return locations.keySet().stream().flatMap(name -> find(name).stream()).toList();
  }

  /** A log for what all have in common, such as the program. */
  public LogAssembly any() {
    return main();
  }

  /** Gives the listener each log that is open, and later each one that opens. */
  public void onOpen(Consumer<LogAssembly> listener) {
    open().forEach(listener);
  }

  @Override
  public void close() {
    closeStack.close();
  }
}
