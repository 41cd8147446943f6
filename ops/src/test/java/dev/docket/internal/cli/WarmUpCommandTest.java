package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WarmUpCommandTest {
  /** The build goes on without an archive if this fails. */
  @Test
  void itSucceedsAndPrintsNothing() {
    CommandResult result = CommandResult.of("warm-up");

    assertThat(result.out() + result.err()).isEmpty();
    assertThat(result.status()).isZero();
  }
}
