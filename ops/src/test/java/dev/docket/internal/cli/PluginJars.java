package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;

/** Builds plugins with the JDK's tools, as the manual does. */
final class PluginJars {
  private PluginJars() {}

  /** Compiles into {@code classes} beside the source. {@code adapters} names each port's class. */
  static void build(Path source, Map<String, String> adapters, Path jar) throws IOException {
    Path classes = source.resolveSibling("classes");
    Path services = Files.createDirectories(classes.resolve("META-INF/services"));
    for (var adapter : adapters.entrySet()) {
      Files.writeString(services.resolve(adapter.getKey()), adapter.getValue() + "\r\n");
    }
    String classPath = System.getProperty("java.class.path");
    run("javac", "-cp", classPath, "-proc:none", "-d", classes.toString(), source.toString());
    run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
  }

  static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
