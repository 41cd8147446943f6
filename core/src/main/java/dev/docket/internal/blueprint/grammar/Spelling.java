package dev.docket.internal.blueprint.grammar;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the name that an author probably meant. */
public final class Spelling {
  private static final int MAX_LENGTH = 300;

  private Spelling() {}

  /** The closest candidate within a small edit distance, or null if there is none. */
  public static @Nullable String nearest(String written, Collection<String> candidates) {
    if (written.length() > MAX_LENGTH) {
      return null;
    }
    String lower = written.toLowerCase(Locale.ROOT);
    String best = null;
    int least = Math.min(3, (written.length() + 3) / 4) + 1;
    for (String candidate : new TreeSet<>(candidates)) {
      if (Math.abs(candidate.length() - written.length()) < least) {
        int distance = distanceAfterPrefix(lower, candidate.toLowerCase(Locale.ROOT));
        if (distance < least && distance < written.length()) {
          best = candidate;
          least = distance;
        }
      }
    }
    return best;
  }

  /** Skips the common prefix, which is long in full names, to keep the distance table small. */
  private static int distanceAfterPrefix(String left, String right) {
    int shared = Arrays.mismatch(left.toCharArray(), right.toCharArray());
    return shared < 0 ? 0 : distance(left.substring(shared), right.substring(shared));
  }

  /**
   * The edit distance, counting insertions, deletions, replacements and swaps of adjacent
   * characters.
   */
  private static int distance(String left, String right) {
    int[][] cost = new int[left.length() + 1][right.length() + 1];
    for (int i = 0; i <= left.length(); i++) {
      for (int j = 0; j <= right.length(); j++) {
        cost[i][j] = i == 0 || j == 0 ? i + j : step(cost, left, i, right, j);
      }
    }
    return cost[left.length()][right.length()];
  }

  private static int step(int[][] cost, String left, int i, String right, int j) {
    int replaced = cost[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
    int least = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
    boolean swapped =
        i > 1
            && j > 1
            && left.charAt(i - 1) == right.charAt(j - 2)
            && left.charAt(i - 2) == right.charAt(j - 1);
    return swapped ? Math.min(least, cost[i - 2][j - 2] + 1) : least;
  }
}
