package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class LogEncodingTest {
  @Property(seed = "1", tries = 2000)
  void aStreamsNameGivesBackItsParts(
      @ForAll @Size(min = 1, max = 3)
          List<@Chars({'%', '/', '2', '5', 'F', 'é'}) @StringLength(max = 6) String> parts) {
    List<String> rest = parts.subList(1, parts.size());
    var stream = StreamId.of("kind", parts.get(0), rest.toArray(String[]::new));

    assertThat(StreamId.parse(stream.encode()))
        .isEqualTo(stream)
        .returns("kind", StreamId::kind)
        .returns(parts.get(0), StreamId::tenant)
        .returns(rest, StreamId::parts);
  }

  /** The digest was computed apart from Docket, by the recipe in docs/format.md. */
  @Test
  void aLinkIsAsDocumented() {
    var entry =
        new LogEntry(
            1,
            "action/acmé/r",
            0,
            "action.seed",
            1,
            "acmé",
            1_772_323_200_000_001L,
            "{\"left\":0}".getBytes(UTF_8),
            "{}".getBytes(UTF_8),
            new byte[0]);

    assertThat(HexFormat.of().formatHex(HashChain.link(HashChain.origin(), entry)))
        .isEqualTo("4a152986391d9240bcf4d3ea45ea0f445e325aec2483e93ef21096a2656f99a3");
  }

  @Test
  void anEventOfALaterRevisionIsRefusedClearly() {
    var entry =
        new LogEntry(
            7, "action/t/r", 0, "action.seed", 2, "t", 0, new byte[0], new byte[0], new byte[0]);

    assertThatThrownBy(() -> LogFormat.CODEC.decode(entry))
        .hasMessageContaining("position 7")
        .hasMessageContaining("upgrade Docket");
  }

  @StoredAs(value = "priced", revision = 3)
  record Priced(BigDecimal amount, String unit) {}

  @Test
  void upcastersLeadFromEachOlderRevisionInTheirOrder() {
    var codec =
        codec(
            new Upcaster("priced", 2, json -> json.put("unit", json.has("amount") ? "each" : "")),
            new Upcaster("priced", 1, json -> json.set("amount", json.remove("price"))));

    assertThat(
            List.of(
                priced(1, "{\"price\":0.10}"),
                priced(2, "{\"amount\":0.10}"),
                priced(3, "{\"amount\":0.10,\"unit\":\"each\"}")))
        .extracting(entry -> codec.decode(entry).payload())
        .containsOnly(new Priced(new BigDecimal("0.10"), "each"));
  }

  @Test
  void aRevisionThatNoUpcastersLeadFromIsUnknown() {
    var first = new Upcaster("priced", 1, json -> json);

    assertThatThrownBy(() -> codec(first).decode(priced(1, "{}")))
        .isInstanceOf(EventCodec.UnknownEventException.class);
    assertThatThrownBy(() -> codec(first, first)).hasMessageContaining("Two upcasters");
  }

  private static EventCodec codec(Upcaster... upcasters) {
    return new EventCodec(
        List.of(
            new EventTypes() {
              @Override
              public List<Class<?>> types() {
                return List.of(Priced.class);
              }

              @Override
              public List<Upcaster> upcasters() {
                return List.of(upcasters);
              }
            }));
  }

  private static LogEntry priced(int revision, String payload) {
    return new LogEntry(
        1,
        "price/t",
        0,
        "priced",
        revision,
        "t",
        0,
        "{}".getBytes(UTF_8),
        payload.getBytes(UTF_8),
        new byte[0]);
  }
}
