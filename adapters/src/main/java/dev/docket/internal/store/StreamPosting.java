package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.StreamId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The fact that a stream has entries in a block. A tenant's copies are also listed as if they were
 * one stream, with their origins' positions as sequence numbers.
 *
 * @param sequence of the stream's first entry in the block
 * @param position of the block
 */
record StreamPosting(StreamKey stream, long sequence, long position) {
  /** Those of one block's entries. Removed entries have none. */
  static List<StreamPosting> of(List<LogEntry> block) {
    long position = block.get(block.size() - 1).position();
    Set<String> seen = new HashSet<>(2 * block.size());
    List<StreamPosting> postings = new ArrayList<>(block.size());
    for (LogEntry entry : block) {
      if (!entry.isRemoved() && seen.add(entry.stream())) {
        postings.add(new StreamPosting(StreamKey.of(entry.stream()), entry.sequence(), position));
      }
      if (!entry.isRemoved() && entry.isCopy() && seen.add(copiesOf(entry.tenant()))) {
        postings.add(
            new StreamPosting(
                StreamKey.of(copiesOf(entry.tenant())), entry.original().position(), position));
      }
    }
    return postings;
  }

  static String copiesOf(String tenant) {
    return StreamId.of("copies", tenant).encode();
  }
}
