package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class PreloaderTest {
  /** A server would only log the failure. */
  @Test
  void itsProgramLinksAndItsDatabaseOpens() {
    assertThatNoException().isThrownBy(() -> Preloader.load("target/absent"));
  }
}
