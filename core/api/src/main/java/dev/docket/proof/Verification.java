package dev.docket.proof;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying a log.
 *
 * @param position how far the chain was followed
 * @param link the link at that position, in hexadecimal
 * @param documents how many citations of evidence were checked
 * @param snapshots how many aggregates' snapshots were checked
 * @param redactions how many times erasures and removals after the checkpoint have redacted an
 *     event that it covers; null without a checkpoint
 * @param projections those that were compared with the log
 */
public record Verification(
    boolean ok,
    long position,
    String link,
    long documents,
    long snapshots,
    @Nullable Long redactions,
    List<String> projections,
    List<Finding> findings) {}
