package dev.docket.internal.blueprint.model;

import com.google.re2j.Pattern;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.json.InvalidValue;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Checks a scalar against the constraints of its field type, whether a caller sent it or an
 * expression computed it. The value must already have the type's Java class.
 */
public final class FieldConstraints {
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
      throw new InvalidValue("must have at most " + type.maxItems() + " items");
    }
    if (FieldValues.length(items) > FieldType.ListOf.MAX_STORED_LENGTH) {
      throw new InvalidValue(
          "must have at most " + FieldType.ListOf.MAX_STORED_LENGTH + " characters in all");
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
      throw new InvalidValue("must have at least " + type.minLength() + " characters");
    }
    if (length > type.maxLength()) {
      throw new InvalidValue("must have at most " + type.maxLength() + " characters");
    }
    if (!isStorable(text)) {
      throw new InvalidValue("must not hold U+0000 or half a surrogate pair");
    }
    if (type.pattern() != null && !matches.test(type.pattern(), text)) {
      throw new InvalidValue("must match " + type.pattern().pattern());
    }
  }
}
