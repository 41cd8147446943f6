package dev.docket.graph.verify;

import dev.docket.graph.FieldPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A set of field paths as a trie, so that a prefix query takes time in proportion to the path's
 * length.
 */
final class PathSet {
  private final Map<String, PathSet> fields = new HashMap<>();
  private boolean member;

  static PathSet of(List<FieldPath> paths) {
    var set = new PathSet();
    paths.forEach(set::add);
    return set;
  }

  /** Adds the path, and says whether it overlaps one that was there before. */
  boolean add(FieldPath path) {
    boolean overlaps = false;
    PathSet at = this;
    for (String segment : path.segments()) {
      at = at.fields.computeIfAbsent(segment, unseen -> new PathSet());
      overlaps |= at.member;
    }
    at.member = true;
    return overlaps || !at.fields.isEmpty();
  }

  /** Whether the path is at or below a member. */
  boolean covers(FieldPath path) {
    PathSet at = this;
    for (String segment : path.segments()) {
      at = at.fields.get(segment);
      if (at == null || at.member) {
        return at != null;
      }
    }
    return false;
  }
}
