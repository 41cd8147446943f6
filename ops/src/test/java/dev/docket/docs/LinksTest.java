package dev.docket.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the relative links and anchors of the README, the changelog and the manual. */
class LinksTest {
  private static final Path ROOT = Shared.root().normalize();
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern LINK = Pattern.compile("(?:]\\(|src=\")(?!https?:)([^)\"]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<Path> pages = new ArrayList<>(manual());
    Stream.of("README.md", "CHANGELOG.md", "examples/README.md")
        .forEach(name -> pages.add(ROOT.resolve(name)));
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : find(LINK, page)) {
        if (!resolves(page, link)) {
          broken.add(ROOT.relativize(page) + ": " + link);
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(find(LINK, ROOT.resolve("README.md")).stream().map(ROOT::resolve).toList())
        .containsAll(manual());
  }

  private static boolean resolves(Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1
            || find(HEADING, target).stream().map(LinksTest::anchor).anyMatch(parts[1]::equals));
  }

  /** The anchor that GitHub gives a heading. */
  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<String> find(Pattern pattern, Path page) throws IOException {
    String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> manual() throws IOException {
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }
}
