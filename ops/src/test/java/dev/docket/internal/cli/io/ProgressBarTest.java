package dev.docket.internal.cli.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  @Test
  void theBarDrawsOnlyOnATerminalAndWipesItself() {
    assertThat(drawn(false)).isEmpty();
    assertThat(drawn(true))
        .startsWith("\rWorking [###############---------------]  50%")
        .endsWith(" \r");
  }

  private static String drawn(boolean terminal) {
    var err = new StringWriter();
    try (var bar = new ProgressBar(new PrintWriter(err), "Working", terminal)) {
      bar.reached(5, 10);
    }
    return err.toString();
  }
}
