package dev.docket.internal.cli.generate;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.cli.CommandResult;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Generates sources into a folder, and compiles them against docket-api and what it brings. */
record CompiledSources(Path folder) {
  private static final Pattern API =
      Pattern.compile(
          ".*(core.api.target|docket-api|jspecify|tools.jackson|jackson-annotations).*");

  void generate(Path program, String packageName) {
    var result =
        CommandResult.of("generate", "java", program, "--package", packageName, "--out", folder);
    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }

  /** The compiler's errors and warnings. */
  List<String> compile() throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(API.asMatchPredicate())
            .collect(Collectors.joining(File.pathSeparator));
    // Values has annotations for Jackson 2, which is optional and which 'classfile' reports.
    List<String> options =
        List.of("-Xlint:all,-classfile", "-Xdoclint:all,-missing", "-proc:none", "-cp", classPath);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    try (var files = compiler.getStandardFileManager(diagnostics, null, US_ASCII);
        Stream<Path> paths = Files.walk(folder)) {
      var sources = paths.filter(path -> path.toString().endsWith(".java")).toList();
      compiler
          .getTask(
              null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources))
          .call();
    }
    return diagnostics.getDiagnostics().stream().limit(10).map(Object::toString).toList();
  }

  URLClassLoader load() throws IOException {
    assertThat(compile()).isEmpty();
    return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
  }
}
