package dev.docket.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the table of requirements true to the tests that it names. */
class ContractPageTest {
  @Test
  void everyTestThatThePageNamesExists() throws IOException {
    Map<String, Path> classes;
    try (Stream<Path> files = Files.walk(Shared.root())) {
      classes =
          files
              .filter(file -> file.toString().endsWith(".java"))
              .collect(
                  Collectors.toMap(
                      file -> file.getFileName().toString(), file -> file, (one, other) -> one));
    }
    var named =
        Pattern.compile("`([A-Z]\\w+(?:Test|Suite|Contract|Conformance))(?:\\.(\\w+))?`")
            .matcher(Files.readString(Shared.root().resolve("docs/internals/contract.md")))
            .results()
            .toList();

    assertThat(named)
        .hasSizeGreaterThan(30)
        .allSatisfy(
            test -> {
              assertThat(classes).as(test.group()).containsKey(test.group(1) + ".java");
              assertThat(Files.readString(classes.get(test.group(1) + ".java")))
                  .as(test.group())
                  .contains(test.group(2) == null ? "class " : "void " + test.group(2) + "(");
            });
  }
}
