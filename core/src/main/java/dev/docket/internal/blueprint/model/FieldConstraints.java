package dev.docket.internal.blueprint.model;

import com.google.re2j.Pattern;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks a scalar against the constraints of its field type, whether a caller sent it or an
 * expression computed it. The value must already have the type's Java class.
 */
public final class FieldConstraints {
  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final Instant FIRST_INSTANT = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST_INSTANT = Instant.parse("9999-12-31T23:59:59.999999Z");

  private FieldConstraints() {}

  /**
   * Checks a value as {@link FieldType#check} does, and returns it in its stored form. From
   * language version 2, that is NFC for text and the program's own spelling for a choice.
   */
  public static Object accept(FieldType type, Object value, LanguageVersion language) {
    Object held = language.isAtLeast(LanguageVersion.V2) ? normalize(type, value) : value;
    if (type instanceof FieldType.Text text && language.isAtLeast(LanguageVersion.V2)) {
      checkText(text, (String) held, FieldConstraints::matchesEitherForm);
    } else {
      type.check(held);
    }
    return held;
  }

  /** Whether a database can hold the text as it is. */
  public static boolean isStorable(String text) {
    return text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }

  /** Checks the size of a field's list, and none of its items. */
  public static void checkList(FieldType.ListOf type, List<?> items) {
    if (items.size() > type.maxItems()) {
      throw new FieldValues.InvalidValue("must have at most " + type.maxItems() + " items");
    }
    if (FieldValues.length(items) > FieldType.ListOf.MAX_STORED_LENGTH) {
      throw new FieldValues.InvalidValue(
          "must have at most " + FieldType.ListOf.MAX_STORED_LENGTH + " characters in all");
    }
  }

  /** A date or a timestamp must lie in the years 1 to 9999. */
  static void checkYear(Object value) {
    if (value instanceof LocalDate date) {
      checkRange(date, FIRST_DAY, LAST_DAY);
    } else if (value instanceof Instant instant) {
      checkRange(instant, FIRST_INSTANT, LAST_INSTANT);
    }
  }

  static void checkMagnitude(BigDecimal number) {
    if ((long) number.precision() - number.scale() > FieldValues.MAX_DECIMAL_DIGITS) {
      throw new FieldValues.InvalidValue(
          "must have at most " + FieldValues.MAX_DECIMAL_DIGITS + " digits before the point");
    }
  }

  private static Object normalize(FieldType type, Object value) {
    if (type instanceof FieldType.Choice choice && !choice.choices().contains((String) value)) {
      String composed = UnicodeText.compose((String) value);
      return choice.choices().stream()
          .filter(declared -> UnicodeText.compose(declared).equals(composed))
          .findFirst()
          .orElse(composed);
    }
    return type instanceof FieldType.Text ? UnicodeText.compose((String) value) : value;
  }

  /** A pattern written in decomposed form is also tried on the decomposed text. */
  private static boolean matchesEitherForm(Pattern pattern, String composed) {
    String source = pattern.pattern();
    return pattern.matches(composed)
        || (!UnicodeText.compose(source).equals(source)
            && pattern.matches(UnicodeText.decompose(composed)));
  }

  static void checkText(FieldType.Text type, String text, BiPredicate<Pattern, String> matches) {
    int length = text.codePointCount(0, text.length());
    if (length < type.minLength()) {
      throw new FieldValues.InvalidValue("must have at least " + type.minLength() + " characters");
    }
    if (length > type.maxLength()) {
      throw new FieldValues.InvalidValue("must have at most " + type.maxLength() + " characters");
    }
    if (!isStorable(text)) {
      throw new FieldValues.InvalidValue("must not hold U+0000 or half a surrogate pair");
    }
    if (type.pattern() != null && !matches.test(type.pattern(), text)) {
      throw new FieldValues.InvalidValue("must match " + type.pattern().pattern());
    }
  }

  static <T extends Comparable<? super T>> void checkRange(
      T value, @Nullable T min, @Nullable T max) {
    if (min != null && value.compareTo(min) < 0) {
      throw new FieldValues.InvalidValue("must be at least " + FieldValues.write(min).asString());
    }
    if (max != null && value.compareTo(max) > 0) {
      throw new FieldValues.InvalidValue("must be at most " + FieldValues.write(max).asString());
    }
  }
}
