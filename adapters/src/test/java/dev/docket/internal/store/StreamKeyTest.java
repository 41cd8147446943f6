package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.action.execution.TimeOrderedIds;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamKeyTest {
  @Test
  void recordsSortByTheirTimeAndAfterEveryOtherStream() {
    String earlier = TimeOrderedIds.next(Instant.ofEpochMilli(1_800_000_000_255L));
    String later = TimeOrderedIds.next(Instant.ofEpochMilli(1_800_000_000_256L));

    assertThat(
            Stream.of("instance/t/1/" + later, "action/z/" + earlier, "action/a/" + later)
                .map(stream -> StreamKey.of(stream).bytes()))
        .isSortedAccordingTo(Arrays::compareUnsigned);
  }

  @Test
  void aKeyIsAsTheFormatSays() {
    assertThat(hex("action/t/01a3185c-50ff-7000-8000-000000000000"))
        .isEqualTo("81a3185c50ff0dc14bc55f03cb3c7e");
    assertThat(hex("deployment/")).isEqualTo("1479571e275b8276821a7239e46a64");
    assertThat(hex("instance/t/1/a")).isEqualTo("7c92157e8181de8140f58581abc76d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "01a3185c-50f", "01a3185c050ff", "01a3185g-50ff", "０1a3185c-50ff"})
  void aRecordOfAnyOtherIdHasAHashedKey(String id) {
    assertThat(StreamKey.of("action/t/" + id).bytes()[0]).isNotNegative();
  }

  private static String hex(String stream) {
    return HexFormat.of().formatHex(StreamKey.of(stream).bytes());
  }
}
