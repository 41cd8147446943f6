package dev.docket.internal.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the H2 that the starter's jar carries, with the package that uses its internals, apart from
 * any H2 of the application's. Relocating H2 would not do: it writes its classes' names into the
 * database's file, which no other H2 could then read.
 */
final class H2ClassLoader extends ClassLoader {
  private static final String BUNDLED_JAR = "META-INF/docket/h2.jar";
  private static final String OWN_PACKAGE = "dev.docket.internal.store.h2.";

  private final Map<String, byte[]> bundled = new HashMap<>();

  private H2ClassLoader(ClassLoader parent, InputStream jar) throws IOException {
    super("docket-h2", parent);
    try (var zip = new ZipInputStream(jar)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        bundled.put(entry.getName(), zip.readAllBytes());
      }
    }
  }

  /** Without the starter, H2 is on the class path like any other library. */
  static EmbeddedH2 load() {
    ClassLoader own = H2ClassLoader.class.getClassLoader();
    try (InputStream jar = own.getResourceAsStream(BUNDLED_JAR)) {
      return Class.forName(
              OWN_PACKAGE + "H2Bridge", true, jar == null ? own : new H2ClassLoader(own, jar))
          .asSubclass(EmbeddedH2.class)
          .getConstructor()
          .newInstance();
    } catch (IOException | ReflectiveOperationException failure) {
      throw new IllegalStateException("H2 cannot be loaded", failure);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("org.h2.") && !name.startsWith(OWN_PACKAGE)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = file.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException failure) {
      throw new ClassNotFoundException(name, failure);
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    if (!name.startsWith("org/h2/")) {
      return super.getResourceAsStream(name);
    }
    byte[] bytes = bundled.get(name);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }
}
