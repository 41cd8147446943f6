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
import java.util.List;
import java.util.Optional;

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
    } catch (LogDamageException damage) {
      return Optional.of(damage.finding());
    }
    return indexedSum() == expectedSum
        ? Optional.empty()
        : Optional.of(
            Finding.of(
                Kind.TABLE,
                "The stream index differs from the log. Drop the table docket_stream, and Docket fills it when it starts."));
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
    expectedSum += StreamIndex.rowsOf(entries).stream().mapToLong(this::hash).sum();
    position = block.position();
  }

  /** It leaves out the rows of blocks that were appended since the check began. */
  private long indexedSum() {
    long sum = 0;
    var first = new StreamIndex.Row(new byte[0], Long.MIN_VALUE, 0);
    for (List<StreamIndex.Row> page = StreamIndex.pageAfter(job.sql(), first);
        !page.isEmpty();
        page = StreamIndex.pageAfter(job.sql(), page.get(page.size() - 1))) {
      long head = blocks.head();
      job.commit();
      sum +=
          page.stream()
              .filter(row -> row.position() <= upTo || row.position() > head)
              .mapToLong(this::hash)
              .sum();
    }
    return sum;
  }

  private long hash(StreamIndex.Row row) {
    digest.update(key);
    digest.update(
        ByteBuffer.allocate(2 * Long.BYTES).putLong(row.sequence()).putLong(row.position()).flip());
    return ByteBuffer.wrap(digest.digest(row.stream())).getLong();
  }
}
