package dev.docket.internal.blueprint.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnicodeTextTest {
  @Test
  void eachCharacterIsTreatedAsUnicodeSays() {
    Pattern space = Pattern.compile("\\p{IsWhite_Space}");
    assertThat(
            IntStream.rangeClosed(0, Character.MAX_VALUE)
                .mapToObj(Character::toString)
                .filter(
                    text ->
                        UnicodeText.isBlank(text) != space.matcher(text).matches()
                            || !UnicodeText.compose("e" + text)
                                .equals(Normalizer.normalize("e" + text, Normalizer.Form.NFC))
                            || !UnicodeText.spellings(text)
                                .contains(Normalizer.normalize(text, Normalizer.Form.NFD))))
        .isEmpty();
  }

  @Test
  void aRunOfMarksThatNoWordHasIsLeftAsItIs() {
    String marks = "\u0301\u0323";
    assertThat(UnicodeText.compose("e" + marks.repeat(50))).startsWith("\u1eb9");
    String endless = "e" + marks.repeat(500_000);
    assertThat(UnicodeText.compose(endless)).isSameAs(endless);
  }
}
