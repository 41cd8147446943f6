package dev.docket.internal.projection.table;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.text.Normalizer2;
import dev.docket.internal.action.state.CaseFolding;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text as a search sees it: words with no case, no accents and one kind of apostrophe. */
public final class SearchText {
  private static final Pattern SPACE = Pattern.compile("\\p{IsWhite_Space}+");
  private static final Normalizer2 NFD = Normalizer2.getNFDInstance();

  private SearchText() {}

  /** The distinct words of a text, folded. */
  public static List<String> words(String text) {
    return SPACE.splitAsStream(fold(text)).filter(word -> !word.isEmpty()).distinct().toList();
  }

  /**
   * Folds case, and then maps each character by itself. So whatever a text contains ignoring case,
   * it also contains ignoring accents.
   */
  static String fold(String text) {
    return withoutAccents(CaseFolding.fold(text));
  }

  /** The folded text, or null if folding its case alone gives the same. */
  static @Nullable String foldIfAccented(String text) {
    String caseFolded = CaseFolding.fold(text);
    String folded = withoutAccents(caseFolded);
    return folded.equals(caseFolded) ? null : folded;
  }

  private static String withoutAccents(String text) {
    var plain = new StringBuilder(text.length());
    text.codePoints().forEach(point -> append(point, plain));
    return plain.toString();
  }

  private static void append(int point, StringBuilder plain) {
    // A Hangul syllable decomposes into letters, not accents.
    String parts =
        point < 0x80 || (point >= 0xAC00 && point <= 0xD7A3) ? null : NFD.getDecomposition(point);
    if (parts != null) {
      parts.codePoints().forEach(part -> append(part, plain));
    } else if (point < 0x80 || !isAccent(point)) {
      // Unicode does not decompose strokes or these ligatures.
      switch (point) {
        case 'ø' -> plain.append('o');
        case 'ł' -> plain.append('l');
        case 'đ', 'ð' -> plain.append('d');
        case 'ħ' -> plain.append('h');
        case 'ŧ' -> plain.append('t');
        case 'æ' -> plain.append("ae");
        case 'œ' -> plain.append("oe");
        // Keyboards differ in which of these they type.
        case '‘', '’', 'ʼ' -> plain.append('\'');
        default -> plain.appendCodePoint(point);
      }
    }
  }

  private static boolean isAccent(int point) {
    return UCharacter.getType(point) == UCharacter.NON_SPACING_MARK
        && (point < 0x370 || UCharacter.hasBinaryProperty(point, UProperty.DIACRITIC));
  }
}
