package dev.docket.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.support.Correlation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends logs to standard error, since standard output is a command's answer. Messages are escaped,
 * those of exceptions too, so that no user's text can pass for a line of the log.
 */
public final class LoggingConfigurator extends ContextAwareBase implements Configurator {
  private static final int MAX_CAUSES = 20;

  /**
   * These loggers would repeat, with a stack trace, a failure that is already reported in one line.
   */
  private static final List<String> SILENCED =
      List.of(
          "org.springframework.boot.SpringApplication",
          "org.springframework.boot.diagnostics",
          "org.springframework.boot.web.server.servlet.context",
          "org.springframework.boot.tomcat.servlet",
          "org.springframework.web.servlet.PageNotFound");

  @Override
  public ExecutionStatus configure(LoggerContext logs) {
    var appender = new StandardError();
    appender.setContext(logs);
    appender.start();
    Logger root = logs.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.WARN);
    root.addAppender(appender);
    logs.getLogger("dev.docket")
        .setLevel(Level.toLevel(System.getenv("DOCKET_LOG_LEVEL"), Level.INFO));
    // It would log the brokers' addresses. A failed attempt has the cause.
    logs.getLogger("org.apache.kafka").setLevel(Level.OFF);
    logs.getLogger("dev.docket.internal.web.http.RouteDispatcher").setLevel(Level.WARN);
    SILENCED.forEach(name -> logs.getLogger(name).setLevel(Level.OFF));
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  static String format(ILoggingEvent event) {
    Instant at = event.getInstant().truncatedTo(ChronoUnit.MILLIS);
    String source = event.getLoggerName() + correlation(event);
    String message = Terminal.escape(String.valueOf(event.getFormattedMessage()));
    var text =
        new StringBuilder("%s %-5s %s: %s%n".formatted(at, event.getLevel(), source, message));
    IThrowableProxy cause = event.getThrowableProxy();
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      String why = Terminal.escape(String.valueOf(cause.getMessage()));
      text.append(
          "  %s%s: %s%n".formatted(depth == 0 ? "" : "Caused by ", cause.getClassName(), why));
      StackTraceElementProxy[] frames = cause.getStackTraceElementProxyArray();
      for (int i = 0; i < frames.length - cause.getCommonFrames(); i++) {
        text.append("    ").append(frames[i]).append(System.lineSeparator());
      }
    }
    return text.toString();
  }

  private static String correlation(ILoggingEvent event) {
    String id = event.getMDCPropertyMap().get(Correlation.KEY);
    return id == null ? "" : " [correlationId=" + Terminal.escape(id) + "]";
  }

  private static final class StandardError extends AppenderBase<ILoggingEvent> {
    @Override
    protected void append(ILoggingEvent event) {
      System.err.writeBytes(format(event).getBytes(UTF_8));
    }
  }
}
