package dev.docket.internal.assembly.spring;

import dev.docket.error.StartupException;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ResourceUtils;

/** Reads the program that {@code docket.blueprint} names: a path, or one on the class path. */
public final class ProgramLocation {
  private ProgramLocation() {}

  public static ProgramSource read(String location, ResourceLoader resources) {
    if (!location.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)) {
      return ProgramSource.read(Path.of(location));
    }
    Resource resource = resources.getResource(location);
    if (!resource.exists()) {
      throw new StartupException("The class path has no file or folder " + location + ".");
    }
    try {
      return read(resource.getURL());
    } catch (IOException | URISyntaxException failure) {
      throw new StartupException(location + " cannot be read: " + failure, failure);
    }
  }

  /** A jar is opened as a file system, so that its folders follow the same rules as any other. */
  private static ProgramSource read(URL url) throws IOException, URISyntaxException {
    if (!(url.openConnection() instanceof JarURLConnection entry)) {
      return ProgramSource.read(path(url));
    }
    try (FileSystem jar = FileSystems.newFileSystem(path(entry.getJarFileURL()))) {
      return ProgramSource.read(jar.getPath(entry.getEntryName()));
    }
  }

  private static Path path(URL url) throws URISyntaxException {
    return Path.of(ResourceUtils.toURI(url));
  }
}
