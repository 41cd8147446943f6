package dev.docket.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Silences the nodes for a while. They log each injected fault with its stack. */
final class QuietLogs implements AutoCloseable {
  private final Map<Logger, Level> levels = new HashMap<>();

  private QuietLogs() {}

  static QuietLogs begin() {
    var quiet = new QuietLogs();
    for (String name : List.of(Logger.ROOT_LOGGER_NAME, "dev.docket")) {
      var logger = (Logger) LoggerFactory.getLogger(name);
      quiet.levels.put(logger, logger.getLevel());
      logger.setLevel(Level.OFF);
    }
    return quiet;
  }

  @Override
  public void close() {
    levels.forEach(Logger::setLevel);
  }
}
