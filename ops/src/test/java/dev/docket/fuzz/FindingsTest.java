package dev.docket.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.web.http.JsonBodyParser;
import dev.docket.proof.Verification;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each fuzz target on its samples, and on what it once found, which is in its own folder. */
class FindingsTest {
  @ParameterizedTest
  @EnumSource
  void nothingButAnAnswerOrAClearRefusalComesOut(FuzzTarget target) throws IOException {
    for (byte[] sample : target.samples()) {
      assertThatNoException().as(new String(sample, UTF_8)).isThrownBy(() -> target.read(sample));
    }
    File[] found = SeedCorpus.FOLDER.resolve(target.toString()).toFile().listFiles();
    for (var file : requireNonNullElse(found, new File[0])) {
      byte[] input = Files.readAllBytes(file.toPath());
      assertThatNoException().as(file.getName()).isThrownBy(() -> target.read(input));
    }
  }

  @Test
  void anUntouchedForgeryVerifies() {
    byte[] export =
        RechainedExport.export(JsonBodyParser.parse(FuzzTarget.FORGERY.samples().get(0)));
    Verification read =
        ExportReader.read(new ByteArrayInputStream(export), null, (entry, events) -> {});
    assertThat(read.ok()).as(read.toString()).isTrue();
    assertThat(read.position()).isGreaterThan(10);
  }
}
