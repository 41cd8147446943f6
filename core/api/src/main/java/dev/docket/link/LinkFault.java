package dev.docket.link;

import org.jspecify.annotations.Nullable;

/**
 * An error or a warning about a program, with its position in the source.
 *
 * @param token the dotted path of the declaration that it is in; empty for an error in the file
 *     itself
 * @param suggestion the nearest valid name, if this looks like a misspelling
 */
public record LinkFault(
    String file,
    int line,
    int column,
    String token,
    String message,
    @Nullable String suggestion,
    String sourceLine) {
  private static final int SHOWN_BEFORE = 100;
  private static final int SHOWN_AFTER = 60;

  /** As a compiler would print it, safe for a terminal, with no final line break. */
  public String render() {
    return render("error");
  }

  /** As {@link #render()}, but labelled as a warning. */
  public String renderAsWarning() {
    return render("warning");
  }

  /** For a fault that is found after linking, when only its token says where it is. */
  public String renderByToken() {
    return harmless(token + ": " + message + hint());
  }

  private String hint() {
    return suggestion == null ? "" : " Did you mean '" + suggestion + "'?";
  }

  private String render(String severity) {
    String tag = token.isEmpty() ? "" : " [" + token + "]";
    String head =
        "%s:%s:%s: %s: %s%s%s".formatted(file, line, column, severity, message, hint(), tag);
    return harmless(head) + (sourceLine.isBlank() ? "" : excerpt());
  }

  private String excerpt() {
    int[] text = harmless(sourceLine).codePoints().toArray();
    int caret = Math.max(0, Math.min(column - 1, text.length));
    int from = Math.max(0, caret - SHOWN_BEFORE);
    int to = Math.min(text.length, caret + SHOWN_AFTER);
    String number = Integer.toString(line);
    return "\n %s | %s\n %s | %s^"
        .formatted(
            number,
            new String(text, from, to - from),
            " ".repeat(number.length()),
            " ".repeat(caret - from));
  }

  /** Replaces control characters one for one, so that the caret stays in its column. */
  private static String harmless(String text) {
    return text.replace('\t', ' ').replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "\uFFFD");
  }
}
