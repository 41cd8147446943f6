package dev.docket.internal.blueprint.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {

  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *     | 2030-03-30T12:00:00Z | 2030-03-31T01:00:00Z 2030-04-01T00:30:00Z
          15,45 2 * * *  | 2030-03-30T12:00:00Z | 2030-03-31T01:00:00Z 2030-04-01T00:15:00Z
          30 2 * * *     | 2030-10-26T12:00:00Z | 2030-10-27T00:30:00Z 2030-10-28T01:30:00Z
          30 2 * * *     | 2030-10-27T01:10:00Z | 2030-10-28T01:30:00Z
          30 * * * *     | 2030-10-27T00:00:00Z | 2030-10-27T00:30:00Z 2030-10-27T01:30:00Z 2030-10-27T02:30:00Z
          0 * * * *      | 2030-03-30T23:59:59Z | 2030-03-31T00:00:00Z 2030-03-31T01:00:00Z 2030-03-31T02:00:00Z
          0 0 L * *      | 2032-01-31T12:00:00Z | 2032-02-28T23:00:00Z 2032-03-30T22:00:00Z
          0 0 29 2 *     | 2096-03-01T00:00:00Z | 2104-02-28T23:00:00Z
          0 9 * * sun-mon | 2030-01-21T09:00:00Z | 2030-01-27T08:00:00Z 2030-01-28T08:00:00Z
          0 9 * JAN sun  | 2030-01-21T00:00:00Z | 2030-01-27T08:00:00Z 2031-01-05T08:00:00Z
          """)
  void firesOnceAcrossChangesOfOffsetAndMonthEnds(String text, Instant after, String expected) {
    var cron = new Cron(text, BERLIN);
    List<Instant> firings = Stream.of(expected.split(" ", -1)).map(Instant::parse).toList();

    assertThat(Stream.iterate(cron.next(after), cron::next).limit(firings.size()))
        .isEqualTo(firings);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 7 * * 1-",
        "0 7 * * 1-5/",
        "0 7 * * -5",
        "0 7,,8 * * *",
        "0|30 7|8 * * *",
        "0 7 * *|| *",
        "+5 7 * * *",
        "0 7 * * 1-2-3"
      })
  void aMalformedFieldIsRefusedWithTheFormsThatItMayTake(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Cron(text, BERLIN))
        .withMessageContaining("a range such as 1-5");
  }

  @Test
  void agreesWithTestingEachDay() {
    var random = new Random(18);
    for (int round = 0; round < 400; round++) {
      Part minutes = Part.random(random, 0, 59);
      Part hours = Part.random(random, 0, 23);
      Part days = Part.random(random, 1, 31);
      Part months = Part.random(random, 1, 12);
      Part weekdays = Part.random(random, 0, 7);
      String text =
          Stream.of(minutes, hours, days, months, weekdays)
              .map(Part::text)
              .collect(Collectors.joining(" "));
      Predicate<LocalDate> isDay =
          date -> {
            int weekday = date.getDayOfWeek().getValue();
            boolean byDate = days.values().contains(date.getDayOfMonth());
            boolean byWeek =
                weekdays.values().contains(weekday) || weekdays.values().contains(weekday % 7);
            boolean either = !days.text().equals("*") && !weekdays.text().equals("*");
            return months.values().contains(date.getMonthValue())
                && (either ? byDate || byWeek : byDate && byWeek);
          };
      LocalDateTime start =
          LocalDateTime.of(2030, 1, 1, 0, 0).plusSeconds(random.nextInt(100_000_000));
      List<Instant> expected =
          start
              .toLocalDate()
              .datesUntil(start.toLocalDate().plusYears(20))
              .filter(isDay)
              .limit(7)
              .flatMap(
                  date ->
                      hours.values().stream()
                          .flatMap(
                              hour ->
                                  minutes.values().stream()
                                      .map(minute -> date.atTime(hour, minute))))
              .filter(start::isBefore)
              .limit(5)
              .map(time -> time.toInstant(ZoneOffset.UTC))
              .toList();
      var cron = new Cron(text, ZoneOffset.UTC);

      assertThat(cron.everFires()).as(text).isEqualTo(!expected.isEmpty());
      if (!expected.isEmpty()) {
        Instant last = expected.get(expected.size() - 1);
        assertThat(
                Stream.iterate(cron.next(start.toInstant(ZoneOffset.UTC)), cron::next)
                    .limit(expected.size()))
            .as(text + " after " + start)
            .isEqualTo(expected);
        assertThat(cron.latest(expected.get(0), last.plusSeconds(59))).as(text).isEqualTo(last);
      }
    }
  }

  private record Part(String text, List<Integer> values) {

    static Part random(Random random, int least, int most) {
      int from = random.nextInt(least, most);
      int to = random.nextInt(from + 1, most + 1);
      int step = random.nextInt(2, 6);
      return switch (random.nextInt(7)) {
        case 0 -> new Part("" + to, List.of(to));
        case 1 -> new Part(from + "," + to, List.of(from, to));
        case 2 -> new Part(from + "-" + to, range(from, to, 1));
        case 3 -> new Part(from + "-" + to + "/" + step, range(from, to, step));
        case 4 -> new Part("*/" + step, range(least, most, step));
        default -> new Part("*", range(least, most, 1));
      };
    }

    private static List<Integer> range(int from, int to, int step) {
      return IntStream.iterate(from, each -> each <= to, each -> each + step).boxed().toList();
    }
  }
}
