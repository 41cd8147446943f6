package dev.docket.internal.blueprint.model;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.VersionInfo;
import dev.docket.internal.blueprint.expression.UnicodeText;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * The order of text in a locale, ignoring case. It is computed here, as keys that compare by code
 * point, so that it does not depend on a database.
 */
public final class Collation {
  /** A key covers this many code points, which is all of a string of the default length. */
  public static final int KEYED_LENGTH = 10_000;

  /** Ends the key of a longer text. It occurs in no other key, and in no case-folded text. */
  public static final String TRUNCATED = "\u0100";

  /** How many characters of a key go into an index. Each takes at most two bytes. */
  public static final int PREFIX_LENGTH = 128;

  private final Locale locale;
  private final Collator collator;

  public Collation(Locale locale) {
    this.locale = locale;
    collator = Collator.getInstance(locale);
    collator.setStrength(Collator.SECONDARY);
    collator.freeze();
  }

  /** ICU's sort key, with a character for each byte but the zero at its end. */
  public String key(String text) {
    String composed = UnicodeText.compose(text);
    String keyed = UnicodeText.truncate(composed, KEYED_LENGTH);
    byte[] bytes = collator.getCollationKey(keyed).toByteArray();
    String key = new String(bytes, 0, bytes.length - 1, StandardCharsets.ISO_8859_1);
    return keyed.length() < composed.length() ? key + TRUNCATED : key;
  }

  /** The part of a text's key that an index holds. */
  public String prefix(String text) {
    return UnicodeText.truncate(key(text), PREFIX_LENGTH);
  }

  /** Whether a text that sorts differently could have the same prefix as this one. */
  public boolean fillsPrefix(String text) {
    String prefix = prefix(text);
    return prefix.length() == PREFIX_LENGTH || prefix.endsWith(TRUNCATED);
  }

  /** All that the keys depend on, for the shape of the tables. */
  public String shape() {
    return locale.toLanguageTag() + " icu " + VersionInfo.ICU_VERSION;
  }
}
