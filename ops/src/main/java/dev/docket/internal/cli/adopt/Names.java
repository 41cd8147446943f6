package dev.docket.internal.cli.adopt;

import com.ibm.icu.text.Transliterator;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes a program's names from a database's, each different from those before it. */
final class Names {
  /** Leaves room for a number. */
  private static final int MAX_LENGTH = 60;

  private static final Pattern WORD_BREAK =
      Pattern.compile(
          "[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");

  private static final Transliterator TO_ASCII =
      Transliterator.getInstance("Any-Latin; Latin-ASCII");

  private final Set<String> taken = new HashSet<>();
  private final Collection<String> reserved;
  private final String kind;

  /** The {@code kind}, such as "field", mends a name that is reserved or starts with no letter. */
  Names(String kind, Collection<String> reserved) {
    this.kind = kind;
    this.reserved = reserved;
  }

  /** The name in camel case, in ASCII. */
  String claim(String written) {
    String name = camelCase(written);
    if (!name.matches("[a-z].*")) {
      name = camelCase(kind + " " + written);
    } else if (reserved.contains(name)) {
      name = camelCase(written + " " + kind);
    }
    String free = name;
    for (int number = 2; !taken.add(free.toLowerCase(Locale.ROOT)); number++) {
      free = name + number;
    }
    return free;
  }

  /** Whether the name still says all that the source's did. If not, a label does. */
  static boolean isFaithful(String name, String written) {
    return name.equalsIgnoreCase(written.replaceAll("[_ -]", ""));
  }

  static List<String> words(String written) {
    return WORD_BREAK
        .splitAsStream(TO_ASCII.transliterate(written))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String camelCase(String written) {
    var name = new StringBuilder();
    for (String word : words(written)) {
      name.append(
          name.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1));
    }
    return name.substring(0, Math.min(name.length(), MAX_LENGTH));
  }
}
