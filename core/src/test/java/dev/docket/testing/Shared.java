package dev.docket.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** What tests need from outside the project. Its absence skips a test, except in CI. */
public final class Shared {
  private Shared() {}

  /** The project's root folder. */
  public static Path root() {
    return Path.of(System.getProperty("docket.root", "..")).toAbsolutePath().normalize();
  }

  /** A file or folder of the reference material that lies beside the project. */
  public static Path path(String relative) {
    Path path = root().resolveSibling("shared").resolve(relative);
    require(Files.exists(path), "the reference material ../shared/" + relative + " is absent");
    return path;
  }

  public static void require(boolean present, String whatIsMissing) {
    if (!present && System.getenv("CI") != null) {
      throw new AssertionError(whatIsMissing);
    }
    assumeTrue(present, whatIsMissing);
  }
}
