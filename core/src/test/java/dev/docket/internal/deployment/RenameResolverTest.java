package dev.docket.internal.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class RenameResolverTest {
  private record Declared(String was, String renamedFrom) {}

  @Test
  void swappedNamesAreSwappedOnce() {
    var first = Map.of("a", new Declared("1", null), "b", new Declared("2", null));
    var swapped = Map.of("a", new Declared("2", "b"), "b", new Declared("1", "a"));

    assertThat(RenameResolver.predecessors(first, swapped, Declared::renamedFrom).get("a").was())
        .isEqualTo("2");
    assertThat(RenameResolver.predecessors(swapped, swapped, Declared::renamedFrom))
        .isEqualTo(swapped);
  }

  @Test
  void aNameThatWasGivenUpStartsAfresh() {
    var after = Map.of("b", new Declared("", "a"), "a", new Declared("", null));

    assertThat(
            RenameResolver.predecessors(
                Map.of("a", new Declared("1", null)), after, Declared::renamedFrom))
        .containsOnlyKeys("b");
  }
}
