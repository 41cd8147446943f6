package dev.docket.simulation;

import dev.docket.simulation.agent.Agent;
import dev.docket.simulation.scheduler.Scheduler;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** Runs {@link Simulate} in a new JVM that has the {@link Agent}, and this one's options. */
final class SimulationJvm {
  private SimulationJvm() {}

  /** The scheduler is on the boot class path only there. */
  static boolean isThisOne() {
    return Scheduler.class.getClassLoader() == null;
  }

  /** Passes on each line of its output, and returns its exit status. */
  static int run(List<String> arguments, Consumer<String> output)
      throws IOException, InterruptedException {
    Path jar = Files.createTempFile("docket-simulation-", ".jar");
    jar.toFile().deleteOnExit();
    writeAgentJar(jar);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx1g", "-Xmn400m"));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // Pools and caches are sized by the processors, and a seed must mean the same on any machine.
    command.addAll(List.of("-XX:ActiveProcessorCount=1", "-Duser.timezone=UTC"));
    command.addAll(List.of("-Xbootclasspath/a:" + jar, "-javaagent:" + jar));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Simulate.class.getName()));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    process.inputReader().lines().forEach(output);
    return process.waitFor();
  }

  private static void writeAgentJar(Path jar) throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Agent.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    String folder = Scheduler.class.getPackageName().replace('.', '/') + "/";
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Resource type :
          new PathMatchingResourcePatternResolver().getResources(folder + "*.class")) {
        out.putNextEntry(new JarEntry(folder + type.getFilename()));
        out.write(type.getContentAsByteArray());
      }
    }
  }
}
