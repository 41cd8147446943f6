package dev.docket.internal.assembly;

import dev.docket.error.StartupException;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.support.Faults;
import dev.docket.port.EffectAdapter;
import dev.docket.port.EvidenceStore;
import dev.docket.port.FunctionAdapter;
import dev.docket.port.PolicyAdapter;
import dev.docket.port.WebhookVerifier;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads adapters from the jars of a folder, which share one class loader for the process's life.
 */
public final class Plugins {
  /** The types by which a plugin's classes and an application's beans become Docket's adapters. */
  public static final List<Class<?>> PORTS =
      List.of(
          IdentityProvider.class,
          PolicyAdapter.class,
          FunctionAdapter.class,
          EffectAdapter.class,
          WebhookVerifier.class,
          EvidenceStore.class,
          GraphVerifier.class,
          WorkerRegistry.class);

  private Plugins() {}

  /** One instance of each class that a jar lists under {@code META-INF/services}, for any port. */
  public static List<Object> load(Path folder) {
    URL[] jars = jars(folder);
    var loader = new URLClassLoader(jars, Plugins.class.getClassLoader());
    Map<Class<?>, Object> adapters = new LinkedHashMap<>();
    try {
      PORTS.stream()
          .flatMap(port -> ServiceLoader.load(port, loader).stream())
          .forEach(provider -> adapters.computeIfAbsent(provider.type(), type -> provider.get()));
    } catch (ServiceConfigurationError | LinkageError failure) {
      String causes =
          Faults.causes(failure).map(Throwable::toString).collect(Collectors.joining(": "));
      throw new StartupException("A plugin in " + folder + " cannot be loaded: " + causes, failure);
    }
    if (jars.length > 0 && adapters.isEmpty()) {
      throw new StartupException(
          "No jar in %s lists an adapter in a file such as META-INF/services/%s."
              .formatted(folder, FunctionAdapter.class.getName()));
    }
    for (Class<?> port :
        List.of(
            IdentityProvider.class,
            EvidenceStore.class,
            GraphVerifier.class,
            WorkerRegistry.class)) {
      if (adapters.values().stream().filter(port::isInstance).count() > 1) {
        throw new StartupException(
            "The plugins in %s have more than one %s.".formatted(folder, port.getSimpleName()));
      }
    }
    return List.copyOf(adapters.values());
  }

  private static URL[] jars(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new StartupException("The plugins' folder " + folder + " is not a folder of jars.");
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.jar"))
          .sorted()
          .map(Plugins::url)
          .toArray(URL[]::new);
    } catch (IOException failure) {
      throw new StartupException(
          "The plugins' folder " + folder + " cannot be read: " + failure, failure);
    }
  }

  /** Opens the jar, since a class loader would pass over a damaged one in silence. */
  private static URL url(Path jar) {
    try {
      new JarFile(jar.toFile()).close();
      return jar.toUri().toURL();
    } catch (IOException failure) {
      throw new StartupException(
          "The plugin " + jar + " is not a readable jar: " + failure.getMessage(), failure);
    }
  }
}
