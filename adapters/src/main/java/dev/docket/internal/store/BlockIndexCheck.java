package dev.docket.internal.store;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks what readers find blocks by, and the chain does not cover: each block's place and types,
 * and the stream index. The index is in another order than the log, so the two are compared by a
 * sum of keyed hashes, in constant memory.
 */
final class BlockIndexCheck {
  private final JobConnection job;
  private final BlockTable blocks;
  private final long upTo;
  private final MessageDigest digest = Sha256.start();

  /** New for each check, so that nobody can choose rows whose hashes cancel out. */
  private final byte[] key = new byte[16];

  private long position;
  private long expectedSum;

  BlockIndexCheck(JobConnection job, long upTo) {
    this.job = job;
    this.blocks = new BlockTable(job.sql());
    this.upTo = upTo;
    new SecureRandom().nextBytes(key);
  }

  Optional<Finding> run() {
    if (!StoredLog.tables(job.sql()).contains(StreamIndex.TABLE)) {
      return Optional.of(
          Finding.of(Kind.TABLE, "The stream index is missing. Docket fills it when it starts."));
    }
    position = new EventTable(job.sql()).head();
    try {
      blocks.forEach(upTo, this::check);
      return indexedSum() == expectedSum
          ? Optional.empty()
          : Optional.of(Finding.of(Kind.TABLE, StreamIndex.DAMAGED));
    } catch (LogDamageException damage) {
      return Optional.of(damage.finding());
    }
  }

  private void check(LogBlock block) {
    job.commit();
    // The chain's own check has passed each gap.
    if (block.firstPosition() <= position) {
      throw new LogDamageException(
          Finding.at(
              Kind.POSITION, block.firstPosition(), "The block does not follow the one before."));
    }
    List<LogEntry> entries = block.unpack().entries();
    if (!block.types().equals(LogBlock.typesOf(entries))) {
      throw new LogDamageException(
          Finding.at(
              Kind.ENTRY, block.firstPosition(), "The block lists other types than it holds."));
    }
    expectedSum += StreamPosting.of(entries).stream().mapToLong(this::hash).sum();
    position = block.position();
  }

  /** The tail is read first. A posting that a merge moves from there meanwhile counts once. */
  private long indexedSum() {
    List<StreamPosting> tail = StreamIndex.tail(job.sql());
    long sum = sumOfChecked(tail.stream());
    Set<StreamPosting> counted = new HashSet<>(tail);
    var endOfTail = new IndexRow(IndexRow.TAIL, Long.MAX_VALUE, 0, null);
    for (List<IndexRow> page = StreamIndex.pageAfter(job.sql(), endOfTail);
        !page.isEmpty();
        page = StreamIndex.pageAfter(job.sql(), page.get(page.size() - 1))) {
      sum +=
          sumOfChecked(
              page.stream()
                  .flatMap(row -> row.postings().stream())
                  .filter(posting -> !counted.remove(posting)));
    }
    return sum;
  }

  /** It leaves out the postings of blocks that were appended since the check began. */
  private long sumOfChecked(Stream<StreamPosting> postings) {
    long head = blocks.head();
    job.commit();
    return postings
        .filter(posting -> posting.position() <= upTo || posting.position() > head)
        .mapToLong(this::hash)
        .sum();
  }

  private long hash(StreamPosting posting) {
    digest.update(key);
    digest.update(
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(posting.sequence())
            .putLong(posting.position())
            .flip());
    return ByteBuffer.wrap(digest.digest(posting.stream().bytes())).getLong();
  }
}
