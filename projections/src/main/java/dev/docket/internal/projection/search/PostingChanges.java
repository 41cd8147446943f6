package dev.docket.internal.projection.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Postings that an index is to gain, and others that it is to lose. */
record PostingChanges(List<Posting> added, Set<Posting> removed) {
  PostingChanges() {
    this(new ArrayList<>(), new HashSet<>());
  }

  Stream<Posting> all() {
    return Stream.concat(added.stream(), removed.stream());
  }

  PostingChanges only(Predicate<Posting> wanted) {
    var some = new PostingChanges();
    added.stream().filter(wanted).forEach(some.added::add);
    removed.stream().filter(wanted).forEach(some.removed::add);
    return some;
  }

  Map<PageKey, PostingChanges> groupedBy(Function<Posting, PageKey> page) {
    Map<PageKey, PostingChanges> groups = new TreeMap<>();
    Function<Posting, PostingChanges> group =
        posting -> groups.computeIfAbsent(page.apply(posting), key -> new PostingChanges());
    added.forEach(posting -> group.apply(posting).added.add(posting));
    removed.forEach(posting -> group.apply(posting).removed.add(posting));
    return groups;
  }

  /** Leaves the postings in order. Runs that are in order already are only merged. */
  void applyTo(List<Posting> postings) {
    postings.removeIf(removed::contains);
    postings.addAll(added);
    Collections.sort(postings);
  }
}
