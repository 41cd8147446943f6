package dev.docket.internal.cli.program;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code --since}: a time, or a duration that counts back from now. */
final class SinceConverter implements ITypeConverter<Instant> {
  @Override
  public Instant convert(String text) {
    try {
      return text.regionMatches(true, 0, "P", 0, 1)
          ? Instant.now().minus(Duration.parse(text).abs())
          : OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeException | ArithmeticException malformed) {
      throw new TypeConversionException(
          "give days or hours, such as P30D or PT12H, or a time such as 2026-03-01T09:00:00Z");
    }
  }
}
