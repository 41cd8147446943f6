package dev.docket.fuzz;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.File;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each fuzz target on its samples, and on what it once found, which is in its own folder. */
class FindingsTest {
  @ParameterizedTest
  @EnumSource
  void nothingButAnAnswerOrAClearRefusalComesOut(FuzzTarget target) throws Exception {
    int accepted = 0;
    for (byte[] sample : target.samples()) {
      accepted += target.accepts(sample) ? 1 : 0;
    }
    assertThat(accepted).as("samples that reach past the reader's checks").isPositive();
    File[] found = SeedCorpus.FOLDER.resolve(target.toString()).toFile().listFiles();
    for (var file : requireNonNullElse(found, new File[0])) {
      byte[] input = Files.readAllBytes(file.toPath());
      assertThatNoException().as(file.getName()).isThrownBy(() -> target.accepts(input));
    }
  }
}
