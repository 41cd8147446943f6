package dev.docket.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.api.Docket;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

class PlainDocketTest {
  @Nested
  @DocketTest(value = "classpath:orders.yaml", adapters = Orders.Courier.class)
  class EachWithItsOwn {
    @BeforeEach
    void order(Docket docket) {
      assertThat(docket.call(Orders.order("tea")).error()).isNull();
    }

    @Test
    void timersAndSchedulesFireInOrderAtTheirOwnTimes(Docket docket, DocketFixture fixture) {
      List<Instant> reminded = new ArrayList<>();
      fixture.reply("askCarrier", Map.of("tracking", "T-1"));
      fixture.answer(
          "remind",
          delivery -> {
            reminded.add(fixture.now());
            return Outcome.delivered();
          });
      assertThat(fixture.deliveries()).isEmpty();

      fixture.advance(Duration.ofDays(2));

      assertThat(Orders.notes(docket))
          .containsExactly("T-1", "2030-01-02T02:00:00Z", "2030-01-03T02:00:00Z");
      assertThat(reminded).containsExactly(Instant.parse("2030-01-02T12:00:00Z"));
      assertThat(fixture.deliveries()).map(Delivery::name).containsExactly("askCarrier", "remind");
      assertThat(fixture.deliveries("askCarrier").get(0).text("item")).contains("tea");
      assertThat(fixture.now()).isEqualTo("2030-01-03T12:00:00Z");
    }

    @Test
    void aFailedEffectReturnsItsFailure(DocketFixture fixture) {
      fixture.fail("askCarrier", "NO_ROUTE", "Too far.");

      fixture.deliverDue();

      assertThat(Orders.notes(fixture.docket())).containsExactly("NO_ROUTE");
    }

    @Test
    void aTestsMistakesAreNamed(DocketFixture fixture) {
      assertThatThrownBy(() -> fixture.deliveries("askCarier"))
          .hasMessage("The program has no effect 'askCarier'. It has [askCarrier, remind].");
      assertThatThrownBy(() -> fixture.advance(Duration.ofDays(-1)))
          .hasMessageContaining("cannot go back");
    }
  }

  @Nested
  @DocketTest(
      value = "src/test/resources/orders.yaml",
      adapters = Orders.Courier.class,
      now = "2040-06-01T00:00:00Z",
      shared = true)
  class Sharing {
    @BeforeAll
    static void order(Docket docket) {
      assertThat(docket.call(Orders.order("dynamite")).error()).isNotNull();
      assertThat(docket.call(Orders.order("tea")).error()).isNull();
    }

    @RepeatedTest(2)
    void theClockGoesOnAndDeliveriesAreEachTestsOwn(DocketFixture fixture, RepetitionInfo run) {
      assertThat(fixture.deliveries()).isEmpty();

      fixture.advance(Duration.ofHours(13));

      assertThat(fixture.deliveries())
          .map(Delivery::name)
          .containsExactly(run.getCurrentRepetition() == 1 ? "askCarrier" : "remind");
    }
  }
}
