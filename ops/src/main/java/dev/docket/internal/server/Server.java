package dev.docket.internal.server;

import dev.docket.error.StartupException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Plugins;
import dev.docket.internal.assembly.spring.PeerAddressLifecycle;
import dev.docket.internal.web.tomcat.StandaloneTomcatCustomizer;
import dev.docket.runtime.DocketRuntime;
import dev.docket.spring.DocketAutoConfiguration;
import dev.docket.spring.DocketHttpAutoConfiguration;
import java.net.BindException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.web.context.support.StandardServletEnvironment;

/** A running Docket server. It takes no request until its program and workers are in force. */
public final class Server implements AutoCloseable {
  /** A connection with a request under way has about 128 KiB of buffers: a quarter of the heap. */
  private static final long CONNECTIONS = Math.min(16_384, Runtime.getRuntime().maxMemory() >> 19);

  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "server.address",
          "127.0.0.1",
          "server.port",
          "8080",
          "server.tomcat.max-connections",
          CONNECTIONS,
          "server.tomcat.threads.max",
          Math.min(640, CONNECTIONS * 5 / 8),
          "server.tomcat.connection-timeout",
          "30s",
          "docket.http.enabled",
          "true",
          "docket.http.base-path",
          "",
          // Or the application.properties of whatever project the user stands in would apply.
          "spring.config.location",
          "");

  static {
    // The command line has set logging up, and Boot would replace that with its own.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
  }

  private final ConfigurableApplicationContext context;
  private final CountDownLatch closed = new CountDownLatch(1);

  @Configuration(proxyBeanMethods = false)
  @Import({
    StandaloneTomcatCustomizer.class,
    PrometheusConfiguration.class,
    TracingConfiguration.class
  })
  @ImportAutoConfiguration({
    LifecycleAutoConfiguration.class,
    SslAutoConfiguration.class,
    TomcatServletWebServerAutoConfiguration.class,
    DocketAutoConfiguration.class,
    DocketHttpAutoConfiguration.class
  })
  static final class ServerConfiguration {}

  private Server(ConfigurableApplicationContext context) {
    this.context = context;
  }

  /**
   * Throws {@link StartupException} if it cannot start.
   *
   * @param settings Spring properties, which win over the environment's
   * @param file more settings, over which the environment's win
   */
  public static Server start(Map<String, String> settings, @Nullable Path file) {
    var environment = new StandardServletEnvironment();
    if (file != null) {
      SettingsFile.read(file).forEach(environment.getPropertySources()::addLast);
    }
    return run(environment, settings);
  }

  /**
   * Ignores environment variables and system properties, since they may name a database that is in
   * real use.
   */
  public static Server startIsolated(Map<String, String> settings, Object... adapters) {
    var environment = new StandardServletEnvironment();
    var sources = environment.getPropertySources();
    sources.remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    sources.remove(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    return run(environment, settings, adapters);
  }

  private static Server run(
      StandardEnvironment environment, Map<String, String> settings, Object... adapters) {
    Map<String, Object> flags = new HashMap<>(settings);
    flags.put("docket.enabled", true); // Only an application has anything to run without Docket.
    environment.getPropertySources().addFirst(new MapPropertySource("flags", flags));
    var preloader =
        new Preloader(
            environment.containsProperty("docket.db")
                ? null
                : environment.getProperty("docket.data", "data"));
    var application = new SpringApplication(ServerConfiguration.class);
    application.setEnvironment(environment);
    application.setDefaultProperties(DEFAULTS);
    application.setWebApplicationType(WebApplicationType.SERVLET);
    application.setBannerMode(Banner.Mode.OFF);
    application.setLogStartupInfo(false);
    application.setRegisterShutdownHook(false);
    application.addInitializers(
        context -> {
          context.getBeanFactory().addBeanPostProcessor(preloader);
          List<Object> all = new ArrayList<>(List.of(adapters));
          String plugins = environment.getProperty("docket.plugins");
          if (plugins != null && !plugins.isBlank()) {
            preloader.await();
            all.addAll(Plugins.load(Path.of(plugins)));
          }
          for (int i = 0; i < all.size(); i++) {
            String name =
                all.get(i) instanceof Clock ? DocketAutoConfiguration.CLOCK : "adapter" + i;
            context.getBeanFactory().registerSingleton(name, all.get(i));
          }
        });
    try {
      return new Server(application.run());
    } catch (RuntimeException failure) {
      throw startupFailure(
          failure, environment.resolvePlaceholders("${server.address}:${server.port}"));
    }
  }

  /** Finds, under Spring's wrappers, the one line that the operator needs. */
  private static RuntimeException startupFailure(RuntimeException failure, String address) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StartupException clear) {
        return clear;
      }

      if (cause instanceof BindException || cause instanceof UnknownHostException) {
        return new StartupException(
            "Cannot listen on %s: %s. Choose another --port or --host."
                .formatted(address, cause.getMessage()),
            failure);
      }
    }
    String root = NestedExceptionUtils.getMostSpecificCause(failure).toString();
    return new StartupException(
        "The server cannot start: " + root.lines().findFirst().orElse(""), failure);
  }

  public DocketAssembly docket() {
    return DocketAssembly.of(context.getBean(DocketRuntime.class));
  }

  /** Where it answers, with no final slash. */
  public String url() {
    var settings = context.getEnvironment();
    String host = settings.getRequiredProperty("server.address");
    return "%s://%s:%s%s"
        .formatted(
            PeerAddressLifecycle.scheme(settings),
            host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host,
            settings.getRequiredProperty("local.server.port"),
            settings.getRequiredProperty("docket.http.base-path").replaceFirst("/$", ""));
  }

  public void awaitClose() throws InterruptedException {
    closed.await();
  }

  /** Takes no more requests, finishes those in flight, and then closes the runtime. */
  @Override
  public void close() {
    context.close();
    closed.countDown();
  }
}
