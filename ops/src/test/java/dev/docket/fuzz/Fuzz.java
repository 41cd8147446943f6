package dev.docket.fuzz;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.json.Sha256;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code ops/docket fuzz}. It runs Jazzer on each target in turn, in a JVM of its own. */
public final class Fuzz {
  private static final String JAZZER = "0.30.0";
  private static final Path ROOT = Path.of(System.getProperty("docket.root", "."));
  private static final Path WORK = ROOT.resolve("ops/target/fuzz");
  private static FuzzTarget fuzzTarget;

  private Fuzz() {}

  public static void main(String[] arguments) throws Exception {
    String names =
        Stream.of(FuzzTarget.values()).map(FuzzTarget::toString).collect(Collectors.joining("|"));
    Matcher call =
        Pattern.compile("(" + names + ")? ?(?:--seconds[ =]([1-9][0-9]{0,5}))?")
            .matcher(String.join(" ", arguments));
    if (!call.matches()) {
      System.err.println("Usage: ops/docket fuzz [" + names + "] [--seconds N]");
      System.exit(List.of(arguments).contains("--help") ? 0 : 2);
    }
    String jazzer = fetch("jazzer") + File.pathSeparator + fetch("jazzer-api");
    boolean clean = true;
    for (FuzzTarget target : FuzzTarget.values()) {
      if (call.group(1) == null || call.group(1).equals(target.toString())) {
        clean &= fuzz(target, jazzer, requireNonNullElse(call.group(2), "90"));
      }
    }
    System.exit(clean ? 0 : 1);
  }

  /** No build needs Jazzer, so it is no dependency of one. */
  private static Path fetch(String artifact) throws Exception {
    Path jar = WORK.resolve(artifact + "-" + JAZZER + ".jar");
    if (!Files.exists(jar)
        && !run(
            "mvn",
            "-B",
            "-q",
            "-N",
            "dependency:copy",
            "-Dartifact=com.code-intelligence:" + artifact + ":" + JAZZER,
            "-DoutputDirectory=" + WORK)) {
      System.exit(1);
    }
    return jar;
  }

  private static boolean fuzz(FuzzTarget target, String jazzer, String seconds) throws Exception {
    Path folder = Files.createDirectories(WORK.resolve(target + "/corpus")).getParent();
    System.err.println("fuzz: " + target + ". What it finds goes to " + folder + "/found-*");
    return run(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Ddocket.root=" + ROOT,
        "-cp",
        jazzer + File.pathSeparator + System.getProperty("java.class.path"),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + Fuzz.class.getName(),
        "--target_args=" + target.name(),
        "--instrumentation_includes=" + target.guides(),
        "--custom_hook_includes=" + target.guides(),
        "--keep_going=20",
        "--reproducer_path=" + folder,
        "-artifact_prefix=" + folder + "/",
        "-max_total_time=" + seconds,
        "-timeout=20",
        "-max_len=65536",
        "-print_final_stats=1",
        folder.resolve("corpus").toString());
  }

  private static boolean run(String... command) throws Exception {
    return new ProcessBuilder(command).directory(ROOT.toFile()).inheritIO().start().waitFor() == 0;
  }

  /** Jazzer calls this before it reads the corpus. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    fuzzTarget = FuzzTarget.valueOf(arguments[0]);
    Path corpus = WORK.resolve(fuzzTarget + "/corpus");
    for (int i = 0; i < fuzzTarget.samples().size(); i++) {
      fuzzTarget.read(fuzzTarget.samples().get(i));
      Files.write(corpus.resolve("sample-" + i), fuzzTarget.samples().get(i));
      Files.write(corpus.resolve("recipe-" + i), JsonMutator.first(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    byte[] document = JsonMutator.follow(input, fuzzTarget.samples());
    try {
      fuzzTarget.read(document);
    } catch (RuntimeException | Error finding) {
      Files.write(
          WORK.resolve(fuzzTarget + "/found-" + Sha256.hex(document).substring(0, 8)), document);
      throw finding;
    }
  }
}
