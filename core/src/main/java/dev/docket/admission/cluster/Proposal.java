package dev.docket.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.ClusterId;
import dev.docket.admission.Mutation;
import dev.docket.graph.Verdict;
import dev.docket.writer.WriterCommand;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A mutation that is ready for the writer: its fingerprint is computed and its graph is verified.
 *
 * @param approval the verifier's, for an apply
 */
public record Proposal(
    Mutation<?> command,
    String fingerprint,
    Instant at,
    @Nullable Approval approval,
    BooleanSupplier cancelled)
    implements WriterCommand<Outcome> {

  /**
   * A verdict with its graph's identity, which is computed once because it hashes the whole graph.
   */
  public record Approval(Verdict.Verified verdict, String identity) {
    public static Approval of(Verdict.Verified verdict) {
      return new Approval(verdict, verdict.compiled().identity());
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
