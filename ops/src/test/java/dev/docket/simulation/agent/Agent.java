package dev.docket.simulation.agent;

import dev.docket.simulation.scheduler.Monitors;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;

/** Says which classes are rewritten, and how. */
public final class Agent implements ClassFileTransformer {
  /** Code that may wait, hold a monitor while another thread runs, or act on time or chance. */
  private static final List<String> APPLICATION =
      List.of(
          "dev/docket/",
          "org/h2/",
          "org/axonframework/",
          "com/zaxxer/hikari/",
          "com/github/benmanes/caffeine/");

  private static final List<String> UNTOUCHED =
      List.of(
          "dev/docket/simulation/agent/",
          "dev/docket/simulation/scheduler/",
          "java/util/concurrent/ForkJoin",
          "java/util/concurrent/ThreadLocalRandom",
          "java/util/concurrent/atomic/",
          "java/util/concurrent/locks/LockSupport");

  private static Instrumentation instrumentation;

  private Agent() {}

  public static void premain(String unused, Instrumentation given) {
    instrumentation = given;
    // These run within the loading of classes from now on, so they must be loaded first.
    Monitors.pin(given);
    Monitors.unpin();
    CallReplacer.load();
    given.addTransformer(new Agent(), true);
    // What the transformer loads for its own work passes it by, so the second round takes that.
    for (int round = 0; round < 2; round++) {
      List<Class<?>> loaded = new ArrayList<>();
      for (Class<?> type : given.getAllLoadedClasses()) {
        String name = type.getName().replace('.', '/');
        if (given.isModifiableClass(type) && rewriter(name, new ClassWriter(0)) != null) {
          loaded.add(type);
        }
      }
      retransform(loaded.toArray(new Class<?>[0]));
    }
  }

  static void retransform(Class<?>... types) {
    try {
      instrumentation.retransformClasses(types);
    } catch (UnmodifiableClassException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    if (name == null || rewriter(name, null) == null) {
      return null;
    }
    try {
      var reader = new ClassReader(bytes);
      var writer = new ClassWriter(reader, 0);
      reader.accept(rewriter(name, writer), 0);
      return writer.toByteArray();
    } catch (RuntimeException | Error failure) { // The JVM would go on with the class as it was.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
      throw failure;
    }
  }

  /** Null for a class that stays as it is. */
  private static ClassVisitor rewriter(String name, ClassVisitor next) {
    if (isIn(UNTOUCHED, name)) {
      return null;
    } else if (isIn(APPLICATION, name)) {
      return Stub.applyAll(name, new MonitorReplacer(new CallReplacer(next)));
    } else if (name.startsWith("java/util/concurrent/ConcurrentHashMap")) {
      return new MonitorPinner(next);
    } else if (name.startsWith("java/util/concurrent/")) {
      return new CallReplacer(next);
    }
    return name.startsWith("java/util/ImmutableCollections$") ? new SaltRemover(next) : null;
  }

  private static boolean isIn(List<String> prefixes, String name) {
    for (int i = 0; i < prefixes.size(); i++) {
      if (name.startsWith(prefixes.get(i))) {
        return true;
      }
    }
    return false;
  }
}
