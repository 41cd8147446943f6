package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.Mutation;
import dev.docket.graph.Verdict;
import dev.docket.internal.log.writer.WriterCommand;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A mutation that is ready for the writer: its fingerprint is computed and its graph is verified.
 *
 * @param approval the verifier's, for an apply
 */
public record MutateCluster(
    Mutation<?> command,
    String fingerprint,
    Instant at,
    @Nullable VerifiedGraph approval,
    BooleanSupplier cancelled)
    implements WriterCommand<ClusterOutcome> {

  /**
   * A verdict with its graph's identity, which is computed once because it hashes the whole graph.
   */
  public record VerifiedGraph(Verdict.Verified verdict, String identity) {
    public static VerifiedGraph of(Verdict.Verified verdict) {
      return new VerifiedGraph(verdict, verdict.compiled().identity());
    }
  }

  public ClusterId cluster() {
    return new ClusterId(tenant(), command.cluster());
  }

  public String key() {
    return requireNonNull(command.idempotencyKey());
  }

  @Override
  public String tenant() {
    return command.actor().tenant();
  }
}
