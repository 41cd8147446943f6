package dev.docket.internal.cli.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellReaderTest {
  private static final CellConventions UNKNOWN = new CellConventions(null, null, null, null);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "decimal|1234.50|1234.5",
        "decimal|1,234.5|1234.5",
        "decimal|1.234,5|1234.5",
        "decimal|1\u202F234,5|1234.5",
        "decimal|1'234.5|1234.5",
        "decimal|12,34,567.5|1234567.5",
        "decimal|0,125|0.125",
        "decimal|.5|0.5",
        "decimal|(7.25)|-7.25",
        "decimal|7.25-|-7.25",
        "decimal|−7|-7",
        "decimal|１２．５|12.5",
        "decimal|1.2345E+03|1234.5",
        "decimal|1.275E+01|12.75",
        "integer|12.0|12",
        "integer|1,234,567|1234567",
        "integer|2,500|2500",
        "integer|-2.500|-2500",
        "integer|1e+05|100000",
        "decimal|$12.50|12.5",
        "decimal|-$1,234.50|-1234.5",
        "decimal|$-7|-7",
        "decimal|(£ 7.25)|-7.25",
        "decimal|12,50\u00A0€|12.5",
        "integer|=\"0042\"|42",
        "string|=\"0042\"|0042",
        "string|'=\"0042\"|=\"0042\"",
        "string|'8.7E+17|8.7E+17",
        "string|12E45|12E45",
        "date|20300131|2030-01-31",
        "boolean|YES|true",
        "date|31/01/2024|2024-01-31",
        "date|1/31/2024|2024-01-31",
        "date|3.3.2024|2024-03-03",
        "date|2024/1/31|2024-01-31",
        "date|31 Jan 2024|2024-01-31",
        "date|January 2, 2024|2024-01-02",
        "date|2024-01-31 00:00:00|2024-01-31",
        "timestamp|2024-01-31 12:30 AM +01:00|2024-01-30T23:30:00Z",
        "timestamp|2024-01-31t09:30:00.5z|2024-01-31T09:30:00.500Z"
      })
  void aCellWithOneMeaningIsRead(String type, String text, String value) {
    assertThat(cells(type, UNKNOWN).read(text).asString()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "decimal|1.234|--decimal",
        "integer|1,000|--decimal",
        "decimal|1,23,4|not a number",
        "decimal|5 kg|not a number",
        "decimal|-|not a number",
        "decimal|NaN|not a number",
        "integer|1.5|whole",
        "date|01/02/2024|--dates",
        "date|31/01/24|--years-from",
        "date|45322|count of days",
        "date|2023-02-29|exists",
        "date|2024-01-31 09:30|time of day",
        "string|8.71235E+17|cut short",
        "ref|8,71235E+17|cut short",
        "integer|1.23E+08|cut short",
        "decimal|8.71235e17|cut short",
        "decimal|50¢|not a number",
        "decimal|$1,234|--decimal",
        "decimal|$5€|not a number",
        "date|19052012|not a date",
        "date|20300231|exists",
        "timestamp|2024-01-31 09:30|--time-zone"
      })
  void anyOtherNamesItsCause(String type, String text, String cause) {
    assertThatThrownBy(() -> cells(type, UNKNOWN).read(text))
        .isInstanceOf(UnreadableCellException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void whatTheUserSaysBindsEveryCell() {
    var said =
        new CellConventions(
            NumberParser.DecimalMark.COMMA, DateParser.Order.MDY, 1950, ZoneId.of("Europe/Paris"));
    assertThat(cells("date", said).read("1/2/49").asString()).isEqualTo("2049-01-02");
    assertThatThrownBy(() -> cells("date", said).read("25/12/2024"))
        .hasMessageContaining("--dates mdy");
    assertThatThrownBy(() -> cells("decimal", said).read("1.5"))
        .hasMessageContaining("--decimal comma");
    assertThatThrownBy(() -> cells("timestamp", said).read("2024-10-27 02:30"))
        .hasMessageContaining("twice");
  }

  @Test
  void aColumnHasOneCurrency() {
    CellReader prices = cells("decimal", UNKNOWN);
    assertThat(prices.read("$5").asString()).isEqualTo("5");
    assertThatThrownBy(() -> prices.read("5 €")).hasMessageContaining("earlier cell");
  }

  private static CellReader cells(String type, CellConventions conventions) {
    return new CellReader(type, List.of(), conventions);
  }
}
