package dev.docket.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.cli.Main;
import dev.docket.internal.log.EventTypes;
import dev.docket.internal.log.LogFormat;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/**
 * Derives the next release from this one's sources, by the rules in docs/format.md. It has the next
 * format, a new event, a changed read model, another revision of a snapshot and a Flyway script.
 */
final class NextBuild {
  static final int FORMAT = LogFormat.VERSION + 1;

  /** The type of the event that only the next format has. */
  static final String EVENT = "next.tallied";

  private static final Path ROOT = Path.of(System.getProperty("docket.root", ".."));

  /** This build's sources, by file name. Those that need no new class file are not among them. */
  private final Map<String, String> sources = new HashMap<>();

  private final Map<String, Path> all = new HashMap<>();

  private NextBuild() {}

  /**
   * Writes a jar for {@code java -jar}. It holds what differs, and takes the rest from this build.
   *
   * @param thisBuild its jar, or its class path
   */
  static Path write(Path jar, List<Path> thisBuild) throws IOException {
    Path classes = Files.createTempDirectory("docket-next-");
    try {
      var build = new NextBuild();
      build.findSources();
      build.change(classes);
      build.compile(classes, thisBuild);
      pack(classes, jar, thisBuild);
      return jar;
    } finally {
      FileSystemUtils.deleteRecursively(classes);
    }
  }

  /** The compiler copies a constant into each class that uses it. */
  private void findSources() throws IOException {
    for (String module : List.of("core", "projections", "adapters", "ops")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          String name = file.getFileName().toString();
          String text = Files.readString(file);
          all.put(name, file);
          if (text.contains("LogFormat.VERSION")) {
            sources.put(name, text);
          }
        }
      }
    }
  }

  private void change(Path classes) throws IOException {
    replace("LogFormat", " VERSION = \\d+", " VERSION = " + FORMAT);
    replace(
        "Instance", "\\(\"instance.snapshot\"\\)", "(value = \"instance.snapshot\", revision = 2)");

    add("NextFeature");
    replace("Engine", "sequencer\\.start\\(\\);", "NextFeature.install(this); $0");
    write(
        classes.resolve("META-INF/services/" + EventTypes.class.getName()),
        "dev.docket.internal.assembly.NextFeature");

    add("NextReceipts");
    replace("ReceiptIndex", "final class", "class");
    replace(
        "ReceiptIndex",
        "private ReceiptIndex\\(\\) \\{}",
        "public boolean servesFormat(int format) { return format < " + FORMAT + "; }");
    replace(
        "InstalledReadModels",
        "ReceiptIndex\\.MODEL,",
        "$0 new dev.docket.internal.projection.receipt.NextReceipts(),");

    replace("SchemaMigrations", "LAST_MIGRATION = \"\\d+\"", "LAST_MIGRATION = \"1000\"");
    write(
        classes.resolve("dev/docket/internal/store/migration/V1000__next.sql"),
        "create table docket_next (id integer primary key);"
            + " alter table docket_block add column note integer;");
  }

  private void replace(String type, String pattern, String replacement) throws IOException {
    String name = type + ".java";
    Matcher found =
        Pattern.compile(pattern)
            .matcher(
                sources.containsKey(name) ? sources.get(name) : Files.readString(all.get(name)));
    if (!found.find()) {
      throw new IllegalStateException(name + " no longer has " + pattern);
    }
    sources.put(name, found.replaceFirst(replacement));
  }

  private void add(String type) throws IOException {
    try (InputStream in = NextBuild.class.getResourceAsStream("next/" + type + ".java")) {
      sources.put(type + ".java", new String(in.readAllBytes(), UTF_8));
    }
  }

  private void compile(Path classes, List<Path> thisBuild) throws IOException {
    Path folder = classes.resolve("sources");
    String classPath =
        thisBuild.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-parameters",
                "-nowarn",
                "-encoding",
                "UTF-8",
                "-cp",
                classPath,
                "-d",
                classes.toString()));
    for (var source : sources.entrySet()) {
      arguments.add(write(folder.resolve(source.getKey()), source.getValue()).toString());
    }
    var errors = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new))
        != 0) {
      throw new IllegalStateException(
          "The next build does not compile:\n" + errors.toString(UTF_8));
    }
    FileSystemUtils.deleteRecursively(folder);
  }

  /** Flyway finds scripts by a jar's entries for folders. */
  private static void pack(Path classes, Path jar, List<Path> thisBuild) throws IOException {
    var manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        thisBuild.stream().map(path -> path.toUri().toString()).collect(Collectors.joining(" ")));
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.skip(1).toList()) {
        boolean isFolder = Files.isDirectory(file);
        out.putNextEntry(new JarEntry(classes.relativize(file) + (isFolder ? "/" : "")));
        if (!isFolder) {
          Files.copy(file, out);
        }
      }
    }
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
