package dev.docket.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.RefusedException;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  private static final Values ROW =
      Values.of(
          Json.parse(
              """
              {"id": "a1", "balance": "1234567890123456.70", "count": 3, "open": true,
               "due": "2026-03-01", "at": "2026-03-01T09:00:00.000001Z", "closed": null,
               "rates": ["1.10"], "lines": {"total": 1, "rows": [{"id": "l1"}]}}
              """));

  record Account(String id, BigDecimal balance, LocalDate due) {}

  @Test
  void aMemberIsReadAsItsType() {
    assertThat(ROW.text("id")).isEqualTo("a1");
    assertThat(ROW.decimal("balance")).isEqualTo(new BigDecimal("1234567890123456.70"));
    assertThat(ROW.integer("count")).isEqualTo(3);
    assertThat(ROW.decimal("count")).isEqualTo("3");
    assertThat(ROW.bool("open")).isTrue();
    assertThat(ROW.date("due")).isEqualTo("2026-03-01");
    assertThat(ROW.timestamp("at")).isEqualTo("2026-03-01T09:00:00.000001Z");
    assertThat(ROW.date("closed")).isNull();
    assertThat(ROW.list("rates", BigDecimal.class)).containsExactly(new BigDecimal("1.10"));
    assertThat(ROW.object("lines").list("rows", Values.class))
        .containsExactly(Values.EMPTY.with("id", "l1"));
    assertThatThrownBy(() -> ROW.integer("balance")).hasMessage("balance is not an integer.");
  }

  @Test
  void aRecordIsFilledAndTakenByName() {
    var account =
        new Account("a1", new BigDecimal("1234567890123456.70"), LocalDate.parse("2026-03-01"));
    assertThat(ROW.as(Account.class)).isEqualTo(account);
    assertThat(Values.of(account))
        .hasToString("{\"id\":\"a1\",\"balance\":1234567890123456.70,\"due\":\"2026-03-01\"}");
  }

  record Stock(int count) {}

  @Test
  void aNumberIsNeitherCutShortNorMadeUp() {
    Values half = Values.of(Json.parse("{\"count\": 2.5, \"counts\": [2.5]}"));

    assertThatIllegalArgumentException().isThrownBy(() -> half.as(Stock.class));
    assertThatIllegalArgumentException().isThrownBy(() -> half.list("counts", Long.class));
    assertThatIllegalArgumentException().isThrownBy(() -> Values.EMPTY.as(Stock.class));
    assertThat(ROW.as(Stock.class)).isEqualTo(new Stock(3));
  }

  @Test
  void itIsACopyThatCannotBeChanged() {
    List<String> tags = new ArrayList<>(List.of("a"));
    Values values = Values.of(Map.of("tags", tags));
    tags.clear();

    assertThat(values).isEqualTo(Map.of("tags", List.of("a")));
    assertThat(values.entrySet()).isUnmodifiable();
    assertThat((List<?>) values.get("tags")).isUnmodifiable();
  }

  static Stream<Object> javaValues() {
    return Stream.of(
        1,
        (short) 1,
        Long.MIN_VALUE,
        0.1,
        0.1f,
        12.5,
        'c',
        new BigDecimal("10"),
        new BigDecimal("1E+3"),
        new BigDecimal("0.10"),
        BigInteger.TWO.pow(63),
        Instant.EPOCH,
        LocalDate.EPOCH,
        DayOfWeek.MONDAY,
        new UUID(1, 2),
        new int[] {1},
        Map.of(1, 2));
  }

  /** Fingerprints that are stored were taken from the mapper's tree of the caller's map. */
  @ParameterizedTest
  @MethodSource("javaValues")
  void aValueKeepsItsFingerprintAndEqualsWhatIsReadBack(Object value) {
    Map<String, Object> map = Map.of("v", value);
    Values values = Values.of(map);

    assertThat(CanonicalJson.text(Json.tree(values))).isEqualTo(CanonicalJson.text(Json.tree(map)));
    assertThat(Json.MAPPER.readValue(values.toString(), Values.class)).isEqualTo(values);
  }

  @Test
  void whatJsonCannotHoldIsRefused() {
    Map<String, Object> loop = new HashMap<>();
    loop.put("self", loop);

    assertThatThrownBy(() -> Values.of(loop))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("nested more than");
    assertThatThrownBy(() -> Values.of(Map.of("n", Double.NaN)))
        .isInstanceOf(RefusedException.class)
        .hasMessage("NaN is a value that JSON cannot express.");
  }
}
