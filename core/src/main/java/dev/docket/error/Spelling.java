package dev.docket.error;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
  private static final int MAX_EDITS = 3;

  private Spelling() {}

  /**
   * The closest of the names, ignoring case, if it is close enough to be a slip. Ties go by
   * alphabet.
   */
  public static Optional<String> nearest(String written, Collection<String> names) {
    int allowed = Math.min(MAX_EDITS, Math.max(1, written.length() / 3));
    return names.stream()
        .filter(name -> Math.abs(name.length() - written.length()) <= allowed)
        .map(
            name ->
                Map.entry(
                    name, edits(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))))
        .filter(entry -> entry.getValue() <= allowed)
        .min(
            Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey);
  }

  /** Insertions, deletions, replacements and swaps of neighbours. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
