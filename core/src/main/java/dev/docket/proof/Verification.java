package dev.docket.proof;

import java.util.List;

/**
 * The result of verifying a log.
 *
 * @param position how far the chain was followed
 * @param link the link at that position, in hexadecimal
 * @param documents how many citations of evidence were checked
 * @param snapshots how many aggregates' snapshots were checked
 * @param projections those that were compared with the log
 */
public record Verification(
    boolean ok,
    long position,
    String link,
    long documents,
    long snapshots,
    List<String> projections,
    List<Finding> findings) {}
