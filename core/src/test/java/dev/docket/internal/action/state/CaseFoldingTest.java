package dev.docket.internal.action.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaseFoldingTest {
  @ParameterizedTest
  @CsvSource({"aẞß, assss", "aΟΣΣ, aοσσ", "a𐐀, a𐐨", "aİ, ai̇", "aE\u0301, aé"})
  void aLongTextFoldsAsItsPartsDo(String part, String folded) {
    assertThat(CaseFolding.fold(part)).isEqualTo(folded);
    assertThat(CaseFolding.fold(part.repeat(2_000))).isEqualTo(folded.repeat(2_000));
  }
}
