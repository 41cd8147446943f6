package dev.docket.internal.blueprint.template;

import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.FormatStyle;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Writes numbers and times as a program's readers expect them, or in English if it has no locale.
 */
public record LocalFormats(Locale locale, ZoneId zone) {
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,500}(\\.[0-9]{1,500})?");

  public LocalFormats {
    locale = locale.equals(Locale.ROOT) ? Locale.ENGLISH : locale;
  }

  /** Each takes a value as its JSON has it, and gives nothing for one of another kind. */
  Map<String, Function<String, Optional<String>>> byName() {
    return Map.of("number", this::number, "date", this::date);
  }

  private Optional<String> number(String text) {
    if (!NUMBER.matcher(text).matches()) {
      return Optional.empty();
    }
    var number = new BigDecimal(text);
    NumberFormat format = NumberFormat.getNumberInstance(locale);
    format.setMaximumFractionDigits(number.scale());
    format.setMinimumFractionDigits(number.scale());
    return Optional.of(format.format(number));
  }

  private Optional<String> date(String text) {
    try {
      return Optional.of(
          text.contains("T")
              ? DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG, FormatStyle.SHORT)
                  .withLocale(locale)
                  .format(Instant.parse(text).atZone(zone))
              : DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG)
                  .withLocale(locale)
                  .format(LocalDate.parse(text)));
    } catch (DateTimeParseException otherKind) {
      return Optional.empty();
    }
  }
}
