package dev.docket.proof;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying a log. For several, the position and the link are those of {@code main},
 * and the rest covers all.
 *
 * @param position how far the chain was followed
 * @param link the link at that position, in hexadecimal
 * @param documents how many citations of evidence were checked
 * @param snapshots how many aggregates' snapshots were checked
 * @param redactions how many times erasures and removals after the checkpoint have redacted an
 *     event that it covers; null without a checkpoint
 * @param projections those that were compared with the log
 * @param logs each log's own result by its name, where there are several
 * @param events how many were checked. A tenant's move leaves a gap in the positions
 */
public record Verification(
    boolean ok,
    long position,
    String link,
    long documents,
    long snapshots,
    @Nullable Long redactions,
    List<String> projections,
    List<Finding> findings,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Verification> logs,
    long events) {

  public Verification {
    logs = logs == null ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(logs));
  }

  /** The result for one log with no gap. */
  public Verification(
      boolean ok,
      long position,
      String link,
      long documents,
      long snapshots,
      @Nullable Long redactions,
      List<String> projections,
      List<Finding> findings) {
    this(
        ok,
        position,
        link,
        documents,
        snapshots,
        redactions,
        projections,
        findings,
        Map.of(),
        position);
  }
}
