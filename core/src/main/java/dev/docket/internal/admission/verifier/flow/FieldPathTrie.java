package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.FieldPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A set of field paths as a trie, so that a prefix query takes time in proportion to the path's
 * length.
 */
final class FieldPathTrie {
  private final Map<String, FieldPathTrie> fields = new HashMap<>();
  private boolean member;

  static FieldPathTrie of(List<FieldPath> paths) {
    var set = new FieldPathTrie();
    paths.forEach(set::add);
    return set;
  }

  /** Adds the path, and says whether it overlaps one that was there before. */
  boolean add(FieldPath path) {
    boolean overlaps = false;
    FieldPathTrie at = this;
    for (String segment : path.segments()) {
      at = at.fields.computeIfAbsent(segment, unseen -> new FieldPathTrie());
      overlaps |= at.member;
    }
    at.member = true;
    return overlaps || !at.fields.isEmpty();
  }

  /** Whether the path is at or below a member. */
  boolean covers(FieldPath path) {
    FieldPathTrie at = this;
    for (String segment : path.segments()) {
      at = at.fields.get(segment);
      if (at == null || at.member) {
        return at != null;
      }
    }
    return false;
  }
}
