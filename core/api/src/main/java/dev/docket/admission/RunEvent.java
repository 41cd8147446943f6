package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.docket.graph.GraphSpec;
import dev.docket.value.AnyValue;
import org.jspecify.annotations.Nullable;

/** One event of a run, as watchers get it. Each takes one cursor. */
public record RunEvent(String runId, String cursor, Body event) {
  /** What happened. */
  @JsonTypeInfo(
      use = JsonTypeInfo.Id.NAME,
      include = JsonTypeInfo.As.EXISTING_PROPERTY,
      property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = PhaseChanged.class, name = "phase"),
    @JsonSubTypes.Type(value = Finished.class, name = "finished")
  })
  public sealed interface Body {
    @JsonProperty
    String type();
  }

  /** The status changed. Only a run's first event has an admission. */
  public record PhaseChanged(ClusterStatus status, @Nullable Start admission) implements Body {
    @Override
    public String type() {
      return "phase";
    }
  }

  /** The run is over. The protocol really does spell these two members in snake case. */
  public record Finished(
      @JsonProperty("final_status") ClusterStatus finalStatus,
      @JsonProperty("stop_mode") Operational.StopMode stopMode)
      implements Body {
    @Override
    public String type() {
      return "finished";
    }
  }

  /** What a run was started with. */
  public record Start(String runId, GraphSpec spec, AnyValue seedInput) {}
}
