package dev.docket.fuzz;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.json.Sha256;
import java.io.File;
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
  private static JsonMutator mutator;
  private static long inputs;
  private static long edited;
  private static long accepted;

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
        "--trace=" + (target.tracesComparisons() ? "cmp" : "cov"),
        "--custom_hook_includes=" + (target.tracesComparisons() ? target.guides() : "none"),
        "--disabled_hooks=" + unwantedDetectors(target),
        "--keep_going=20",
        "--reproducer_path=" + folder,
        "-artifact_prefix=" + folder + "/",
        "-max_total_time=" + seconds,
        "-timeout=20",
        "-max_len=" + target.maxBytes(),
        "-verbosity=0",
        folder.resolve("corpus").toString());
  }

  /**
   * Those for regular expressions call the fuzzer for each character that any pattern reads. The
   * one for request forgery would report {@code load}'s connection to its own server.
   */
  private static String unwantedDetectors(FuzzTarget target) {
    Stream<String> names =
        target == FuzzTarget.LOAD
            ? Stream.of("ServerSideRequestForgery", "RegexRoadblocks")
            : target.tracesComparisons()
                ? Stream.of()
                : Stream.of("RegexRoadblocks", "RegexInjection");
    return names
        .map("com.code_intelligence.jazzer.sanitizers."::concat)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static boolean run(String... command) throws Exception {
    return new ProcessBuilder(command).directory(ROOT.toFile()).inheritIO().start().waitFor() == 0;
  }

  /** Jazzer calls this before it reads the corpus. */
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    fuzzTarget = FuzzTarget.valueOf(arguments[0]);
    List<byte[]> samples = fuzzTarget.samples();
    mutator = new JsonMutator(samples, fuzzTarget.maxBytes());
    List<byte[]> first = Stream.concat(samples.stream(), mutator.firstRecipes()).toList();
    for (int i = 0; i < first.size(); i++) {
      Files.write(WORK.resolve(fuzzTarget + "/corpus/sample-" + i), first.get(i));
    }
    fuzzTarget.accepts(samples.get(0)); // Whatever it starts must not count against the time limit.
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    byte[] document = mutator.follow(input);
    inputs++;
    edited += document == input ? 0 : 1;
    try {
      accepted += fuzzTarget.accepts(document) ? 1 : 0;
    } catch (Exception | Error finding) {
      Files.write(
          WORK.resolve(fuzzTarget + "/found-" + Sha256.hex(document).substring(0, 8)), document);
      throw finding;
    }
  }

  public static void fuzzerTearDown() {
    System.err.printf(
        "fuzz: %s read %,d inputs, of which %,d were edited trees, and accepted %,d.%n",
        fuzzTarget, inputs, edited, accepted);
  }
}
