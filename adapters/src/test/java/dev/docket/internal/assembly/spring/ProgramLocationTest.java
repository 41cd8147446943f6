package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.DefaultResourceLoader;

class ProgramLocationTest {
  @TempDir Path folder;

  @Test
  void aFileOrFolderOnTheClassPathReadsAlikeInAFolderAndInAJar() throws IOException {
    Path classes = folder.resolve("my classes");
    Path jar = folder.resolve("my app.jar");
    write(classes);
    try (var zip = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      write(zip.getPath("/"));
    }
    for (Path root : List.of(classes, jar)) {
      try (var loader = new URLClassLoader(new URL[] {root.toUri().toURL()}, null)) {
        assertThat(texts("classpath:my shop", loader)).containsExactly("a.yaml", "b/c.YML");
        assertThat(texts("classpath:/my shop/", loader)).containsExactly("a.yaml", "b/c.YML");
        assertThat(texts("classpath:my shop/a.yaml", loader)).containsExactly("a.yaml");
      }
    }
  }

  private static void write(Path root) throws IOException {
    for (String name : List.of("b/c.YML", "a.yaml", "a.test.yaml", "tests/d.yaml", "notes.txt")) {
      Path file = root.resolve("my shop").resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, "\uFEFF" + name);
    }
  }

  private static Collection<String> texts(String location, ClassLoader loader) {
    return ProgramLocation.read(location, new DefaultResourceLoader(loader)).texts().values();
  }
}
