package dev.docket.internal.blueprint.expression;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/**
 * RE2 patterns of bounded size. Matching is linear in the text, but RE2/J writes counted repeats
 * out in full with no limit, so {@code ((a{999}){999}){999}} must be refused before it compiles.
 */
public final class RegexPatterns {
  private static final int MAX_LENGTH = 1_000;
  private static final int MAX_SIZE = 10_000;
  private static final int STEPS_PER_WIDE_CLASS = 20_000;
  private static final int STEPS_PER_CHARACTER = 50;
  private static final int STEPS_PER_INSTRUCTION = 20;
  private static final int THREAD_MOVES_PER_STEP = 8;

  /** One piece of a pattern: quoted text, an escape, a class, a counted repeat or a character. */
  private static final java.util.regex.Pattern PIECE =
      java.util.regex.Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*+}|\\\\."
              + "|\\[\\^?+]?+(?:\\[:\\^?[a-z]++:]|\\\\.|[^]])*+]"
              + "|\\{(?<least>[0-9]{1,9})(?:,(?<most>[0-9]{1,9})?)?}|.");

  private static final java.util.regex.Pattern IGNORES_CASE =
      java.util.regex.Pattern.compile("\\(\\?[msU]*i");
  private static final java.util.regex.Pattern FLAGS =
      java.util.regex.Pattern.compile("\\(\\?[imsU-]*+");
  private static final java.util.regex.Pattern CODE_POINT =
      java.util.regex.Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}");

  /** One of the letters, or a range that spans them. */
  private static final java.util.regex.Pattern ONE_WAY_LETTERS =
      java.util.regex.Pattern.compile(
          "[\\x{1C80}-\\x{1C88}]|[\\x00-\\x{1C7F}]-\\\\?[^\\x00-\\x{1C88}].*]",
          java.util.regex.Pattern.DOTALL);

  /** A Unicode class or a range beyond ASCII, either of which may be built letter by letter. */
  private static final java.util.regex.Pattern WIDE_CLASS =
      java.util.regex.Pattern.compile("\\\\[pP]|-\\\\x\\{|-\\\\?\\P{ASCII}");

  private static final Cache<String, Pattern> COMPILED =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private RegexPatterns() {}

  /** Throws {@link ExpressionFailure} if the pattern is malformed or too large. */
  public static Pattern compile(String pattern) {
    if (size(pattern) > MAX_SIZE) {
      throw new ExpressionFailure("the pattern repeats too much");
    }
    if (hangsCaseFolding(pattern)) {
      throw new ExpressionFailure("a pattern cannot ignore case across U+1C80 to U+1C88");
    }
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException malformed) {
      throw new ExpressionFailure("the pattern is not RE2 (" + malformed.getDescription() + ")");
    }
  }

  public static boolean finds(String pattern, String text, StepBudget budget) {
    Pattern compiled =
        budget.patterns().computeIfAbsent(pattern, unseen -> compileAndCharge(unseen, budget));
    chargeForMatch(compiled, text, budget);
    return compiled.matcher(text).find();
  }

  public static void chargeForMatch(Pattern compiled, String text, StepBudget budget) {
    long size = compiled.programSize();
    budget.spend(size + size * text.length() / THREAD_MOVES_PER_STEP);
  }

  /**
   * Each budget is charged once for each pattern, so that the cost does not depend on the cache.
   */
  private static Pattern compileAndCharge(String pattern, StepBudget budget) {
    budget.spend((long) Math.min(pattern.length(), MAX_LENGTH) * STEPS_PER_CHARACTER);
    budget.spend(WIDE_CLASS.matcher(pattern).results().count() * STEPS_PER_WIDE_CLASS);
    Pattern compiled = COMPILED.get(pattern, RegexPatterns::compile);
    budget.spend((long) compiled.programSize() * STEPS_PER_INSTRUCTION);
    return compiled;
  }

  /**
   * RE2/J cycles through a letter's cases until it returns to the first. For U+1C80 to U+1C88 it
   * never does.
   */
  private static boolean hangsCaseFolding(String pattern) {
    if (!IGNORES_CASE.matcher(pattern).find()) {
      return false;
    }
    Function<MatchResult, String> character =
        escape -> Character.toString(Math.min(0xFFFF, Integer.parseInt(escape.group(1), 16)));
    String unescaped =
        CODE_POINT.matcher(pattern).replaceAll(character.andThen(Matcher::quoteReplacement));
    return ONE_WAY_LETTERS.matcher(unescaped).find();
  }

  /** Roughly the pieces that the pattern has once its counted repeats are written out. */
  private static long size(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw new ExpressionFailure("a pattern has at most " + MAX_LENGTH + " characters");
    }
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long last = 0;
    Matcher piece = PIECE.matcher(pattern);
    while (size <= MAX_SIZE && piece.find()) {
      String text = piece.group();
      if (piece.group("least") != null) {
        String most = piece.group("most");
        long copies = Math.max(1, Long.parseLong(most == null ? piece.group("least") : most));
        size += last * (copies - 1);
        last *= copies;
      } else if (text.equals("(")) {
        groupStarts.push(size);
      } else if (text.equals(")") && !groupStarts.isEmpty()) {
        // A group of flags alone leaves what came before it to be repeated.
        last = Math.max(last, size - groupStarts.pop());
      } else {
        long added = text.startsWith("\\Q") ? text.length() : 1;
        size += added;
        last = keepsLast(text, pattern, piece.start()) ? Math.max(last, added) : added;
      }
    }
    return size;
  }

  /** Whether a repeat that follows this piece may still apply to the piece before it. */
  private static boolean keepsLast(String text, String pattern, int start) {
    int group = pattern.lastIndexOf("(?", start);
    return "*+?".contains(text)
        || text.startsWith("\\Q")
        || (group >= 0 && FLAGS.matcher(pattern).region(group, start + 1).matches());
  }
}
